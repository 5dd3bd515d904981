// The rules of single opcodes that do not fit in the opcode table.

#include <algorithm>

#include "mir/ir/vectors.h"
#include "mir/verifier/checks.h"

namespace minicc::verifier {

namespace {

void reportMissingOperand(Report& report, const Instruction& phi, uint32_t edge) {
  const Block& block = report.function.blockOf(phi);
  BlockId from = block.predecessor(edge);
  auto edges = std::ranges::count(block.predecessors, from, &Edge::block);
  if (edges == 1) return report.add("phi-operands", phi, "there is no operand from ", from);
  report.add("phi-operands", phi, edges, " edges come from ", from,
             ", and each needs an operand; the second is called ", from, "#1");
}

void checkPhi(Report& report, const Instruction& phi) {
  const Block& block = report.function.blockOf(phi);
  if (phi.defCount != 1 || phi.useCount() != block.predecessors.size()) {
    return report.add("phi-operands", phi, "a phi needs one result, and an operand for each of ",
                      block.predecessors.size(), " edges");
  }
  for (uint32_t i = 0; i < phi.useCount(); ++i) {
    if (!phi.use(i)) reportMissingOperand(report, phi, i);
  }
  for (const Operand& operand : phi.operands()) {
    if (!operand.is(OperandFlag::Fixed)) continue;
    report.add("flags", {phi, &operand}, "a phi cannot fix ", operand, " to a register");
  }
}

void checkConversion(Report& report, const Instruction& conversion, Opcode meaning) {
  Type from = conversion.type;
  Type to = conversion.def().type;
  bool isValid = meaning == Opcode::Trunc         ? to < from
                 : meaning == Opcode::FloatResize ? to != from
                 : meaning == Opcode::Bitcast     ? to != from && sizeOf(to) == sizeOf(from)
                                                  : to > from;
  if (isValid) return;
  report.add("conversion", {conversion, &conversion.def()}, "'",
             report.function.info(conversion).name, "' cannot turn ", from, " into ", to);
}

/// A selected instruction may define more bits than it is given, but of the same class.
void checkPassedOn(Report& report, const Instruction& instruction, const Operand* operand) {
  Type from = operand ? operand->type : instruction.type;
  Type to = instruction.def().type;
  if (isGeneric(instruction.opcode) ? from == to : classOf(from) == classOf(to)) return;
  report.add("width", {instruction, operand}, "the result is ", to, ", but is made of ", from);
}

void checkChoices(Report& report, const Instruction& select) {
  uint32_t position = 0;
  for (const Operand& use : select.uses()) {
    if (use.is(OperandFlag::Index)) continue;
    if (position++ >= 2 && !use.isAddress()) checkPassedOn(report, select, &use);
  }
}

/// What the rows of the generic vector opcodes leave open: that widths agree, and which lanes
/// exist.
void checkLanes(Report& report, const Instruction& instruction) {
  using enum Opcode;
  const OpcodeInfo& info = report.function.info(instruction);
  Opcode opcode = info.meaning;
  Type result = instruction.def().type;
  Type source = instruction.use(0).type;
  bool keepsWidth = info.defs[0].types == info.uses[0].types && opcode != VectorPermute;
  for (const Operand& use : instruction.uses()) {
    Type expected = keepsWidth ? result : source;
    if (!isVector(use.type) || use.type == expected) continue;
    return report.add("width", {instruction, &use}, "expected ", expected, ", not ", use.type);
  }
  bool permutes = opcode == VectorPermute;
  uint32_t given = instruction.useCount() - 2 * permutes;
  if (info.is(Trait::Variadic) && given != laneCount(result, instruction.type)) {
    return report.add("lanes", instruction, "the result has ", laneCount(result, instruction.type),
                      " lanes, not ", given);
  }
  if (!permutes && opcode != VectorExtract && opcode != VectorInsert) return;
  int64_t count = laneCount(source, instruction.type) << permutes;
  for (const Operand& index : instruction.uses().last(permutes ? given : 1)) {
    if (index.number < count && index.number >= (permutes ? kAnyLane : 0)) continue;
    report.add("lanes", {instruction, &index}, "there is no lane ", index.number);
  }
}

void checkCases(Report& report, const Instruction& terminator, bool isTable) {
  std::span<const Operand> cases = terminator.uses().subspan(1);
  uint32_t successors = report.function.blockOf(terminator).successors.size();
  if (isTable && cases.empty()) report.add("cases", terminator, "a jump table needs a case");
  std::vector<std::pair<int64_t, const Operand*>> numbers;
  for (const Operand& each : cases) {
    Site site(terminator, &each);
    if (each.kind != OperandKind::Case || each.successor() >= successors) {
      report.add("cases", site, "expected a case such as '1 -> block', not ", each);
    } else if (each.type != terminator.type || each.number != signExtend(each.number, each.type)) {
      report.add("cases", site, each, " is not of type ", terminator.type);
    } else if (!isTable) {
      numbers.emplace_back(each.number, &each);
    } else if (each.number != &each - cases.data()) {
      report.add("cases", site, "expected case ", &each - cases.data(), ", not ", each);
    }
  }
  std::sort(numbers.begin(), numbers.end());
  for (size_t i = 1; i < numbers.size(); ++i) {
    if (numbers[i].first != numbers[i - 1].first) continue;
    report.add("cases", {terminator, numbers[i].second}, *numbers[i].second, " appears twice");
  }
}

/// `operands` are an address if `startsWithAddress`, then one for each of `parameters`.
void checkAgainst(Report& report, const Instruction& instruction, std::string_view what,
                  std::span<const Operand> operands, std::span<const Parameter> parameters,
                  bool startsWithAddress = false) {
  if (operands.size() != startsWithAddress + parameters.size()) {
    return report.add("signature", instruction, "the number of ", what, " is ", operands.size(),
                      ", but the signature has ", startsWithAddress + parameters.size());
  }
  for (size_t i = 0; i < operands.size(); ++i) {
    Type type = i < size_t{startsWithAddress} ? Type::I64 : parameters[i - startsWithAddress].type;
    if (operands[i].type == type) continue;
    report.add("signature", {instruction, &operands[i]}, operands[i], " is ", operands[i].type,
               ", but the signature has ", type);
  }
}

std::span<const Parameter> scalarResults(const Signature& signature) {
  return signature.returnsAggregate() ? std::span<const Parameter>() : signature.results;
}

void checkCall(Report& report, const Instruction& call) {
  if (!report.function.siteOf(call).signature) {
    return report.add("signature", call, "the call has no signature");
  }
  const Signature& signature = report.function.signatureOf(call);
  bool isCall = call.opcode == Opcode::Call;
  checkSignature(report, call, signature);
  checkAgainst(report, call, "results", call.defs(), scalarResults(signature));
  checkAgainst(report, call, "arguments", call.uses().subspan(1),
               isCall ? signature.parameters : std::span<const Parameter>(),
               signature.returnsAggregate());
  if (!isCall && signature.results.size() != 1) {
    report.add("signature", call, "'va.arg' fetches one argument");
  }
}

/// After selection: each operand is in the next register of its class.
void checkConvention(Report& report, const Instruction& instruction,
                     std::span<const Operand> operands,
                     const std::span<const Register> (&sequences)[kRegisterClassCount]) {
  unsigned taken[kRegisterClassCount] = {};
  for (const Operand& operand : operands) {
    auto registerClass = unsigned(classOf(operand.type));
    std::span<const Register> sequence = sequences[registerClass];
    unsigned turn = taken[registerClass]++;
    if (sequence.empty() || (turn < sequence.size() && operand.reg == sequence[turn])) continue;
    if (turn < sequence.size()) {
      report.add("convention", {instruction, &operand}, "the calling convention has ", operand,
                 " in ", sequence[turn]);
    } else {
      report.add("convention", {instruction, &operand},
                 "the calling convention has no register left for ", operand);
    }
  }
}

void checkSelectedCall(Report& report, const Instruction& call) {
  const Target& target = report.function.target();
  std::span<const Operand> arguments = call.uses().subspan(report.function.info(call).uses.count);
  if (!arguments.empty() && arguments.back().reg == target.variadicRegister) {
    arguments = arguments.first(arguments.size() - 1);
  }
  checkConvention(report, call, arguments, target.argumentRegisters);
  checkConvention(report, call, call.defs(), target.resultRegisters);
}

void checkInlineAsm(Report& report, const Instruction& instruction) {
  const Function& function = report.function;
  if (instruction.detail >= function.inlineAsms.size() ||
      function.inlineAsmOf(instruction).constraints.size() != instruction.operandCount) {
    report.add("operand-count", instruction, "'asm' needs one constraint for each operand");
  }
}

bool isSamePlace(const Operand& a, const Operand& b) {
  return a.reg == b.reg && a.number == b.number;
}

void checkRename(Report& report, const Instruction& rename) {
  if (rename.defCount != rename.useCount()) {
    return report.add("operand-count", rename, "'rename' needs as many results as operands");
  }
  for (uint32_t i = 0; i < rename.defCount; ++i) {
    if (rename.use(i).isUndef() || isSamePlace(rename.def(i), rename.use(i))) continue;
    report.add("place", {rename, &rename.def(i)}, "'rename' moves nothing, so ", rename.def(i),
               " must be where ", rename.use(i), " is");
  }
}

void checkSwap(Report& report, const Instruction& swap) {
  for (uint32_t i = 0; i < 2; ++i) {
    if (isSamePlace(swap.def(i), swap.use(1 - i)) && swap.def(i).type == swap.use(i).type) continue;
    report.add("place", {swap, &swap.def(i)}, "'swap' leaves ", swap.use(i), " in ",
               swap.use(1 - i).reg, ", as ", swap.use(i).type);
  }
}

void checkScalar(Report& report, Site site, const Parameter& parameter) {
  if (parameter.aggregate ? parameter.type == Type::I64 : kRegisterTypes.contains(parameter.type))
    return;
  report.add("signature", site, parameter.type, " cannot be passed as a scalar");
}

void checkAggregate(Report& report, Site site, const Aggregate& aggregate) {
  for (Field field : aggregate.fields) {
    if (uint64_t{field.offset} + sizeOf(field.type) <= aggregate.size) continue;
    // It stands for a float of half the size.
    if (field.type == Type::F32 && field.offset + sizeOf(Type::F32) / 2 == aggregate.size) continue;
    report.add("signature", site, "the ", field.type, " at ", field.offset,
               " is outside its aggregate of ", aggregate.size, " bytes");
  }
}

}  // namespace

void checkSignature(Report& report, Site site, const Signature& signature) {
  for (std::span<const Parameter> list : {signature.parameters, signature.results}) {
    for (const Parameter& parameter : list) {
      checkScalar(report, site, parameter);
      if (parameter.aggregate) checkAggregate(report, site, *parameter.aggregate);
    }
  }
  std::span<const Parameter> results = signature.results;
  if (results.size() > 2 ||
      (results.size() == 2 && (results[0].aggregate || results[1].aggregate))) {
    report.add("signature", site, "the results must be at most two scalars, or one aggregate");
  }
}

void checkMeaning(Report& report, const Instruction& instruction) {
  using enum Opcode;
  const Function& function = report.function;
  const Signature& signature = *function.signature;
  const OpcodeInfo& info = function.info(instruction);
  bool isGenericCode = function.form == Form::Generic;
  // Two operands are compared, and one of the other two is chosen.
  if (info.is(Trait::Conditional) && info.uses.count == 4) return checkChoices(report, instruction);
  if (info.family == Family::Vector) return checkLanes(report, instruction);
  // Only the number of a bit has a type of its own.
  if (info.is(Trait::Branch) && !info.uses[1].types.empty() && !isEquality(instruction.condition))
    return report.add("condition", instruction, "a bit is tested with eq or ne");
  switch (info.meaning) {
    case Phi: return checkPhi(report, instruction);
    case InlineAsm: return checkInlineAsm(report, instruction);
    case Rename: return checkRename(report, instruction);
    case Swap: return checkSwap(report, instruction);
    case SExt:
    case ZExt:
    case Trunc:
    case FloatResize:
    case Bitcast: return checkConversion(report, instruction, info.meaning);
    case Load: return checkPassedOn(report, instruction, nullptr);
    case Switch:
    case JumpTable: return checkCases(report, instruction, info.meaning == JumpTable);
    case CopyMemory:
    case SetMemory:
      if (instruction.use(2).number >= 0) return;
      return report.add("size", {instruction, &instruction.use(2)}, "the size is negative");
    case Alloca:
    case FrameAddress:
      if (isGenericCode || function.frame.usesFramePointer) return;
      return report.add("frame-pointer", instruction, "'", info.name, "' needs a frame pointer");
    case VaStart:
      if (signature.isVariadic) return;
      return report.add("signature", instruction, "the function does not take '...'");
    case Call:
    case VaArg:
      return isGenericCode ? checkCall(report, instruction)
                           : checkSelectedCall(report, instruction);
    case Parameters:
      if (!isGenericCode) {
        return checkConvention(report, instruction, instruction.defs(),
                               function.target().argumentRegisters);
      }
      return checkAgainst(report, instruction, "parameters", instruction.defs(),
                          signature.parameters, signature.returnsAggregate());
    case Return:
      if (info.is(Trait::Opaque)) return checkSelectedCall(report, instruction);  // a tail call
      if (!isGenericCode) {
        return checkConvention(report, instruction, instruction.uses(),
                               function.target().resultRegisters);
      }
      return checkAgainst(report, instruction, "results", instruction.uses(),
                          scalarResults(signature));
    default: return;
  }
}

}  // namespace minicc::verifier
