#include "mir/ir/function.h"

#include <algorithm>

#include "mir/ir/module.h"
#include "mir/ir/variable_states.h"
#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

// A phi gains an operand with each new edge, so its storage grows by doubling. The capacity follows
// from the count, and needs no field.
uint32_t capacityFor(Opcode opcode, uint32_t operandCount) {
  return opcode == Opcode::Phi ? std::bit_ceil(operandCount) : operandCount;
}

[[noreturn]] void refuseOperandCount(Location location) {
  throw CompileError{location, concat("an instruction exceeds the limit of ", Instruction::kMaxDefs,
                                      " results or ", Instruction::kMaxOperands, " operands")};
}

}  // namespace

Function::Function(Module& module, SymbolId symbol, const Signature& signature)
    : symbol(symbol),
      signature(&signature),
      module_(&module),
      target_(&module.target()),
      opcodes_(target_->opcodes.data()) {}

Function::~Function() = default;

void Function::setFeatures(Features features) {
  features_ = features;
  opcodes_ = (features.has(Feature::Avx) ? target_->threeAddressOpcodes : target_->opcodes).data();
}

Location Function::withoutState(Location at) const {
  return hasState(at) ? variableStates->placeOf(at) : at;
}

std::string_view Function::name() const { return module_->symbol(symbol).name; }

BlockId Function::newBlock(BlockId after) {
  BlockId id = blocks_.add(new (arena_.allocate<Block>(1)) Block);
  link(id, after ? after : lastBlock_);
  noteGraphChange();
  return id;
}

void Function::moveBlock(BlockId block, BlockId after) {
  if (block == after) return;
  unlink(block);
  link(block, after);
}

void Function::discardBlock(BlockId id) {
  Block& dead = block(id);
  assert(dead.predecessors.empty() && dead.successors.empty());
  for (Instruction& instruction : dead.instructions()) erase(instruction);
  unlink(id);
  dead.isRemoved = true;
  noteGraphChange();
}

void Function::link(BlockId id, BlockId after) {
  Block& linked = block(id);
  linked.previous = after;
  linked.next = std::exchange(after ? block(after).next : firstBlock_, id);
  (linked.next ? block(linked.next).previous : lastBlock_) = id;
}

// The block keeps its own links, so that a loop that stands on it can go on.
void Function::unlink(BlockId id) {
  const Block& unlinked = block(id);
  (unlinked.previous ? block(unlinked.previous).next : firstBlock_) = unlinked.next;
  (unlinked.next ? block(unlinked.next).previous : lastBlock_) = unlinked.previous;
}

Instruction& Function::create(Opcode opcode, Type type, uint32_t defCount, uint32_t useCount) {
  if (defCount > Instruction::kMaxDefs || defCount + useCount > Instruction::kMaxOperands)
    refuseOperandCount(location);
  Instruction& instruction = *new (arena_.allocate<Instruction>(1)) Instruction;
  instruction.firstOperand = arena_.allocate<Operand>(capacityFor(opcode, defCount + useCount));
  instruction.id = InstructionId(instructionCount_++);
  instruction.operandCount = defCount + useCount;
  instruction.defCount = defCount;
  instruction.opcode = opcode;
  instruction.type = type;
  return instruction;
}

uint32_t Function::compact() {
  Arena old;
  old.swap(arena_);
  for (Slot& slot : slots) slot.name = arena_.copy(slot.name);
  for (std::string_view& name : valueNames) name = arena_.copy(name);
  for (ValueInfo& value : values_) value.definition = nullptr;

  auto moveBlock = [&](Block*& moved) {
    moved = arena_.make<Block>(*moved);
    moved->name = arena_.copy(moved->name);
    for (ArenaVector<Edge>* edges : {&moved->predecessors, &moved->successors}) {
      for (Edge edge : std::exchange(*edges, {})) edges->push(arena_, edge);
    }
  };
  for (Block*& each : blocks_) {
    if (each->isRemoved) moveBlock(each);
  }
  for (BlockId id : blocks()) moveBlock(blocks_[id]);

  uint32_t count = 0;
  for (BlockId id : blocks()) {
    Block& home = block(id);
    home.last = nullptr;
    for (const Instruction* at = home.first; at; at = at->next, ++count) {
      Instruction& moved = *arena_.make<Instruction>(*at);
      moved.firstOperand = arena_.allocate<Operand>(capacityFor(at->opcode, at->operandCount));
      std::copy_n(at->firstOperand, at->operandCount, moved.firstOperand);
      moved.previous = std::exchange(home.last, &moved);
      (moved.previous ? moved.previous->next : home.first) = &moved;
      noteDefinitions(moved);
    }
  }
  return count;
}

Instruction& Function::clone(const Instruction& original) {
  Instruction& copy =
      create(original.opcode, original.type, original.defCount, original.useCount());
  std::copy_n(original.firstOperand, original.operandCount, copy.firstOperand);
  copy.location = original.location;
  copy.detail = original.detail;
  copy.condition = original.condition;
  copy.flags = original.flags;
  if (stages.contains(original.id)) {
    stages.grow(instructionCount_, -1);
    stages[copy.id] = stages[original.id];
  }
  return copy;
}

void Function::insert(Instruction& instruction, BlockId id, Instruction* before) {
  assert(instruction.isErased());
  Block& into = block(id);
  instruction.block = id;
  instruction.next = before;
  instruction.previous = std::exchange(before ? before->previous : into.last, &instruction);
  (instruction.previous ? instruction.previous->next : into.first) = &instruction;
  noteDefinitions(instruction);
  if (variableStates) [[unlikely]]
    variableStates->noteInserted(instruction);
}

void Function::erase(Instruction& instruction) {
  if (variableStates) [[unlikely]]
    variableStates->noteErased(*this, instruction);
  Block& from = blockOf(instruction);
  (instruction.previous ? instruction.previous->next : from.first) = instruction.next;
  (instruction.next ? instruction.next->previous : from.last) = instruction.previous;
  instruction.block = {};
  for (const Operand& def : instruction.defs()) {
    Instruction*& definition = values_[def.value()].definition;
    if (definition == &instruction) definition = nullptr;
  }
}

void Function::rewrite(Instruction& instruction, Opcode opcode,
                       std::initializer_list<Operand> uses) {
  assert(opcode != Opcode::Phi);
  resize(instruction, instruction.defCount + uses.size());
  instruction.opcode = opcode;
  std::copy(uses.begin(), uses.end(), instruction.uses().begin());
}

void Function::resize(Instruction& instruction, uint32_t operandCount) {
  if (operandCount > capacityFor(instruction.opcode, instruction.operandCount)) {
    if (operandCount > Instruction::kMaxOperands) refuseOperandCount(location);
    Operand* larger = arena_.allocate<Operand>(capacityFor(instruction.opcode, operandCount));
    std::copy_n(instruction.firstOperand, instruction.operandCount, larger);
    instruction.firstOperand = larger;
  }
  instruction.operandCount = operandCount;
}

bool Function::readsMemory(const Instruction& instruction) const {
  if (has(instruction, Trait::Opaque)) return !instruction.is(InstructionFlag::Pure);
  return has(instruction, Trait::Loads) && instruction.address();
}

bool Function::writesMemory(const Instruction& instruction) const {
  if (!has(instruction, {Trait::Opaque, Trait::Stores})) return false;
  return !instruction.flags.has({InstructionFlag::Pure, InstructionFlag::ReadOnly});
}

bool Function::mayRaise(const Instruction& instruction) const {
  const OpcodeInfo& row = info(instruction);
  if (!row.is(Trait::RaisesFloatException)) return false;
  if (row.is(Trait::Conditional)) return signalsOnNan(instruction.condition);
  if (row.is(Trait::Intrinsic)) return true;
  if (row.family == Family::Vector)
    return isFloat(instruction.type) || !row.types.contains(Type::I8);
  // A double holds every float, and every integer of up to 32 bits.
  return row.family == Family::F80 || instruction.def().type != Type::F64 ||
         sizeOf(instruction.type) == sizeOf(Type::F64);
}

bool Function::hasSideEffects(const Instruction& instruction) const {
  if (is(FunctionFlag::FloatEnvironment) &&
      (mayRaise(instruction) || has(instruction, Trait::Call))) [[unlikely]] {
    return true;
  }
  return has(instruction, {Trait::Terminator, Trait::Hint}) || writesMemory(instruction) ||
         (has(instruction, Trait::Loads) && instruction.access().isOrdered());
}

}  // namespace minicc
