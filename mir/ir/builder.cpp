#include "mir/ir/builder.h"

#include <algorithm>
#include <unordered_map>

#include "mir/ir/edges.h"

namespace minicc {

Builder Builder::startFunction(Function& function) {
  Builder builder(function, function.newBlock(), function.location);
  const Signature& signature = *function.signature;
  uint32_t count = signature.returnsAggregate() + signature.parameters.size();
  Instruction& parameters = function.create(Opcode::Parameters, Type::None, count, 0);
  Operand* def = parameters.firstOperand;
  if (signature.returnsAggregate()) *def++ = function.newValue(Type::I64);
  for (const Parameter& parameter : signature.parameters)
    *def++ = function.newValue(parameter.type);
  builder.place(parameters);
  return builder;
}

Instruction& Builder::add(Opcode opcode, Type type, std::span<const Operand> defs,
                          std::span<const Operand> uses) {
  Instruction& instruction = function_->create(opcode, type, defs.size(), uses.size());
  Operand* next = instruction.firstOperand;
  for (const Operand& def : defs) *next++ = def;
  for (const Operand& use : uses) *next++ = use;
  return place(instruction);
}

Operand Builder::binary(Opcode opcode, Operand x, Operand y, Flags<InstructionFlag> flags) {
  Operand result = function_->newValue(x.type);
  add(opcode, x.type, {result}, {x, y}).flags = flags;
  return result;
}

Operand Builder::resizeInteger(Type to, Operand x, bool isSigned) {
  if (x.type == to) return x;
  if (x.isImmediate()) return Operand::ofBits(to, isSigned ? x.number : x.unsignedNumber());
  return convert(to < x.type ? Opcode::Trunc : isSigned ? Opcode::SExt : Opcode::ZExt, to, x);
}

Operand Builder::compare(Condition condition, Operand a, Operand b) {
  Operand result = compute(Opcode::Compare, a.type, Type::I32, {a, b});
  last().condition = condition;
  return result;
}

Operand Builder::select(Condition condition, Operand a, Operand b, Operand x, Operand y) {
  Operand result = compute(Opcode::Select, a.type, x.type, {a, b, x, y});
  last().condition = condition;
  return result;
}

Operand Builder::pointerTo(Operand address) {
  if (!address.isValue() || address.number == 0) return address.plain();
  return binary(Opcode::PointerAdd, address.plain(), address.number);
}

Operand Builder::load(Type type, Operand address, MemoryAccess access) {
  Operand result = function_->newValue(type);
  add(Opcode::Load, type, {result}, {address.at()}).setAccess(access);
  return result;
}

void Builder::store(Operand x, Operand address, MemoryAccess access) {
  add(Opcode::Store, x.type, {}, {x, address.at()}).setAccess(access);
}

void Builder::copyMemory(Operand to, Operand from, uint64_t size, MemoryAccess access) {
  add(Opcode::CopyMemory, Type::None, {}, {to.at(), from.at(), Operand::ofBits(Type::I64, size)})
      .setAccess(access);
}

void Builder::setMemory(Operand to, Operand byte, uint64_t size, MemoryAccess access) {
  add(Opcode::SetMemory, Type::None, {}, {to.at(), byte, Operand::ofBits(Type::I64, size)})
      .setAccess(access);
}

Instruction& Builder::call(const Signature& signature, Operand callee,
                           std::span<const Operand> arguments) {
  uint32_t defCount = signature.returnsAggregate() ? 0 : signature.results.size();
  Instruction& call = function_->create(Opcode::Call, Type::None, defCount, 1 + arguments.size());
  for (uint32_t i = 0; i < defCount; ++i) {
    call.def(i) = function_->newValue(signature.results[i].type);
  }
  call.use(0) = callee;
  std::copy(arguments.begin(), arguments.end(), call.uses().begin() + 1);
  function_->setSignature(call, signature);
  return place(call);
}

Instruction& Builder::phi(BlockId id, Type type) {
  Block& block = function_->block(id);
  Instruction& phi = function_->create(Opcode::Phi, type, 1, block.predecessors.size());
  phi.def() = function_->newValue(type);
  for (Operand& use : phi.uses()) use = Operand::undef(type);
  phi.location = location;
  function_->insert(phi, id, block.first);
  return phi;
}

void Builder::jump(BlockId target) {
  add(Opcode::Jump, Type::None, {}, {});
  addEdge(*function_, block_, target);
}

Instruction& Builder::branch(Condition condition, Operand a, Operand b, BlockId ifTrue,
                             BlockId ifFalse) {
  Instruction& branch = add(Opcode::Branch, a.type, {}, {a, b});
  branch.condition = condition;
  addEdge(*function_, block_, ifTrue);
  addEdge(*function_, block_, ifFalse);
  return branch;
}

void Builder::switchOn(Operand x, BlockId otherwise, std::span<const SwitchCase> cases) {
  Instruction& terminator = function_->create(Opcode::Switch, x.type, 0, 1 + cases.size());
  std::unordered_map<uint32_t, uint32_t> successorOf;
  auto edgeTo = [&](BlockId target) {
    auto [entry, isNew] = successorOf.try_emplace(target.index(), successorOf.size());
    if (isNew) addEdge(*function_, block_, target);
    return entry->second;
  };
  edgeTo(otherwise);
  Operand* next = terminator.firstOperand;
  *next++ = x;
  for (const SwitchCase& each : cases) {
    *next++ = Operand::ofCase(x.type, each.number, edgeTo(each.target));
  }
  place(terminator);
}

void Builder::indirectJump(Operand pointer, std::span<const BlockId> targets) {
  add(Opcode::IndirectJump, Type::None, {}, {pointer});
  for (BlockId target : targets) addEdge(*function_, block_, target);
}

}  // namespace minicc
