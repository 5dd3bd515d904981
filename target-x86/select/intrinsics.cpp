// Selection of the rows of instructions.h: their operands get the places that the row asks for.
// Also the rules that use them for scalars, where the function's features allow.

#include <algorithm>

#include "mir/ir/vectors.h"
#include "mir/support/error.h"
#include "mir/support/text.h"
#include "target-x86/instructions.h"
#include "target-x86/select/selector.h"

namespace minicc::x86 {

using G = Opcode;

namespace {

/// By the operation; by whether the term is overwritten; for a vector or a scalar of F32 or F64.
constexpr Opcode kFused[3][2][4] = {
    {{"vfmadd213ps"_op, "vfmadd213pd"_op, "vfmadd213ss"_op, "vfmadd213sd"_op},
     {"vfmadd231ps"_op, "vfmadd231pd"_op, "vfmadd231ss"_op, "vfmadd231sd"_op}},
    {{"vfmsub213ps"_op, "vfmsub213pd"_op, "vfmsub213ss"_op, "vfmsub213sd"_op},
     {"vfmsub231ps"_op, "vfmsub231pd"_op, "vfmsub231ss"_op, "vfmsub231sd"_op}},
    {{"vfnmadd213ps"_op, "vfnmadd213pd"_op, "vfnmadd213ss"_op, "vfnmadd213sd"_op},
     {"vfnmadd231ps"_op, "vfnmadd231pd"_op, "vfnmadd231ss"_op, "vfnmadd231sd"_op}}};

bool hasRow(const Function& function, Opcode row) {
  return function.features().hasAll(function.target().opcodes[size_t(row)].needs);
}

}  // namespace

/// The address of `operand`, if it is loaded only to have its first `size` bytes read here.
Source Selector::foldedLoad(const Operand& operand, unsigned size) {
  const Instruction* widening = matchSingle(operand, G::VectorFrom);
  if (!widening) widening = matchSingle(operand, opcode(Resize));
  Operand loaded = widening && !widening->def().is(OperandFlag::Tied) ? widening->use(0) : operand;
  if (sizeOf(loaded.type) < size || function_.has(*current_, Trait::AlignedMemory)) return {};
  return matchLoad(loaded) ? registerOrMemory(loaded) : Source();
}

void Selector::selectIntrinsic(Instruction& instruction) {
  const InstructionRow& row = rowOf(instruction.opcode);
  const OpcodeInfo& info = function_.info(instruction);
  auto constrain = [](Operand& operand, const OperandRule& rule) {
    operand.flags.set(rule.flags);
    operand.reg = rule.reg;
  };
  if (info.is(Trait::Commutative) && matchLoad(instruction.use(0)) &&
      !matchLoad(instruction.use(1)))
    std::swap(instruction.use(0), instruction.use(1));

  Source sources[OperandRules::kCapacity];
  for (unsigned i = 0; i < info.uses.count; ++i) {
    FormOperand form = row.operand(i + row.hasResult());
    const Operand& use = instruction.use(i);
    if (form.kind == 'i' && !use.isImmediate()) {
      throw CompileError{function_.sourceOf(instruction.location),
                         concat("the last operand of '", row.mnemonic(), "' must be a constant")};
    }
    if (form.kind == 'i') sources[i] = Operand::ofInteger(Type::I32, uint8_t(use.number));
    if (form.role == 'A') sources[i] = address(use);
    if (form.role == 'M') sources[i] = foldedLoad(use, form.size(instruction.type));
    if (sources[i]) continue;
    sources[i] = inRegister(use);
    constrain(sources[i].first, info.uses[i]);
  }
  setUses(instruction, {sources[0], sources[1], sources[2], sources[3], sources[4], sources[5]});
  if (row.hasResult()) constrain(instruction.def(), info.defs[0]);
}

bool Selector::tryRow(Opcode row, Builder::Operands uses) {
  const OpcodeInfo& info = function_.target().opcodes[size_t(row)];
  Type type = isFloat(current_->type) ? std::max(current_->def().type, Type::V128) : current_->type;
  if (!hasRow(function_, row) || !info.types.contains(type)) return false;
  function_.rewrite(*current_, row, uses);
  current_->type = type;
  current_->flags = {};
  selectIntrinsic(*current_);
  return true;
}

bool Selector::selectWithFeatures(Instruction& instruction) {
  auto x = [&] { return instruction.use(0); };
  auto shift = [&](Opcode row) {
    return instruction.use(1).isValue() && tryRow(row, {x(), shiftCount(instruction)});
  };
  switch (instruction.opcode) {
    case G::PopCount: return tryRow("popcnt"_op, {x()});
    case G::LeadingZeros: return tryRow("lzcnt"_op, {x()});
    case G::TrailingZeros: return tryRow("tzcnt"_op, {x()});
    case G::Shl: return shift("shlx"_op);
    case G::LShr: return shift("shrx"_op);
    case G::AShr: return shift("sarx"_op);
    case G::RotateLeft: {
      Operand count = instruction.use(1);
      int64_t right = -count.unsignedNumber() % bitsOf(instruction.type);
      return count.isImmediate() && tryRow("rorx"_op, {x(), Operand::ofInteger(Type::I32, right)});
    }
    case G::And: return selectMask(instruction);
    case G::ByteSwap: {
      const Instruction* load = matchLoad(x());
      if (!load || !tryRow("movbe"_op, {load->use(0)})) return false;
      instruction.setAccess(load->access());
      return true;
    }
    case G::Store: {
      const Instruction* swap = matchSingle(x(), G::ByteSwap);
      return swap && !instruction.access().isOrdered() &&
             tryRow("movbe.store"_op, {instruction.use(1), swap->use(0)});
    }
    case G::FAdd:
    case G::FSub:
    case G::VectorAdd:
    case G::VectorSub: return selectFused(instruction);
    case G::Select: return isInteger(instruction.type) && selectCountOrWidth(instruction);
    default: return !isGeneric(instruction.opcode) && chooseFusedForm(instruction);
  }
}

/// ~x & y, x & (x - 1), x & -x, and x & ((1 << n) - 1)
bool Selector::selectMask(Instruction& mask) {
  for (unsigned side = 0; side < 2; ++side) {
    Operand x = mask.use(side);
    Operand y = mask.use(1 - side);
    if (!x.isValue()) continue;
    const Instruction* less = matchSingle(y, G::Add);
    if (less && !less->use(1).isImmediate(-1)) less = nullptr;
    const Instruction* complement = matchSingle(y, G::Not);
    const Instruction* negation = matchSingle(y, G::Neg);
    const Instruction* shift =
        less || complement ? matchSingle((less ? less : complement)->use(0), G::Shl) : nullptr;
    if ((shift && shift->use(0).isImmediate(less ? 1 : -1) &&
         tryRow("bzhi"_op, {x, shift->use(1)})) ||
        (less && less->use(0) == x && tryRow("blsr"_op, {x})) ||
        (negation && negation->use(0) == x && tryRow("blsi"_op, {x})) ||
        (complement && tryRow("andn"_op, {complement->use(0), x}))) {
      return true;
    }
  }
  return false;
}

/// x ? ctz(x) : 32, which is what `tzcnt` gives by itself.
bool Selector::selectCountOrWidth(Instruction& select) {
  Operand x = select.use(0);
  bool isNe = select.condition == Condition::Ne;
  if (!isEquality(select.condition) || !select.use(1).isImmediate(0) || x.type < Type::I32 ||
      !select.use(2 + isNe).isImmediate(bitsOf(x.type)))
    return false;
  Operand count = select.use(3 - isNe);
  if (const Instruction* truncation = match(count, G::Trunc)) count = truncation->use(0);
  for (auto [generic, row] :
       {std::pair(G::LeadingZeros, "lzcnt"_op), std::pair(G::TrailingZeros, "tzcnt"_op)}) {
    const Instruction* zeros = match(count, generic);
    if (!zeros || zeros->use(0) != x || !hasRow(function_, row)) continue;
    becomeCopy(addIntrinsic(builder_, row, {{x}}, x.type));
    return true;
  }
  return false;
}

/// a * b + c, a * b - c and c - a * b, rounded once.
bool Selector::selectFused(Instruction& sum) {
  if (!isFloat(sum.type) || !function_.is(FunctionFlag::FusesFloats)) return false;
  bool isScalar = !isVector(sum.def().type);
  bool adds = sum.opcode == G::FAdd || sum.opcode == G::VectorAdd;
  for (unsigned side = 0; side < 2; ++side) {
    const Instruction* product = matchSingle(sum.use(side), isScalar ? G::FMul : G::VectorMul);
    if (!product || product->type != sum.type) continue;
    return tryFused(adds ? 0 : 1 + side, 2 * isScalar + (sum.type == Type::F64), product->use(0),
                    product->use(1), sum.use(1 - side));
  }
  return false;
}

/// An intrinsic always comes as the form 213. One on a single lane must keep the others of `a`.
bool Selector::chooseFusedForm(Instruction& fused) {
  for (unsigned operation = 0; operation < std::size(kFused); ++operation) {
    const auto& rows = kFused[operation][0];
    size_t shape = std::ranges::find(rows, fused.opcode) - rows;
    if (shape < std::size(rows) && isVector(fused.def().type) == (shape < 2))
      return tryFused(operation, shape, fused.use(0), fused.use(1), fused.use(2));
  }
  return false;
}

/// Overwrites an operand that is not needed again, and leaves a load for last.
bool Selector::tryFused(unsigned operation, unsigned shape, Operand a, Operand b, Operand term) {
  if (function_.form != Form::Generic) return false;
  auto isLocal = [&](const Operand& x) {
    return x.isValue() && useCounts_.contains(x.value()) && hasOneUse(x) &&
           function_.definition(x)->block == current_->block;
  };
  bool overwritesTerm = isLocal(term) ? !matchLoad(term) || !(isLocal(a) || isLocal(b))
                                      : match(term, G::Phi) && !isLocal(a) && !isLocal(b);
  if (overwritesTerm ? matchLoad(a) != nullptr : !isLocal(a)) std::swap(a, b);
  Opcode row = kFused[operation][overwritesTerm][shape];
  return overwritesTerm ? tryRow(row, {term, a, b}) : tryRow(row, {a, b, term});
}

}  // namespace minicc::x86
