// What each generic opcode does, and so each opcode of a target whose row gives it that meaning.

#include "mir/interpreter/machine.h"

#include <algorithm>
#include <cmath>
#include "mir/support/text.h"

namespace minicc::interpreter {

using enum Opcode;

namespace {

constexpr Scalar kArbitrary = {0, UINT64_MAX};

Vector repeated(Scalar word) { return {word, word, word, word}; }

bool mayBeFused(const Function& function, const Instruction& instruction) {
  constexpr Opcode kSums[] = {FAdd, FSub, VectorAdd, VectorSub};
  return function.features().has(Feature::Fma) && function.is(FunctionFlag::FusesFloats) &&
         isFloat(instruction.type) && std::ranges::count(kSums, instruction.opcode) != 0;
}

/// The answers that hold of code that nothing has optimized.
Scalar answerQuestion(const Instruction& question, Scalar subject) {
  if (question.opcode == ObjectWithin) return subject;
  bool isUpperBound = question.opcode == ObjectSize && !(question.use(1).number & kLowerBound);
  return {isUpperBound ? UINT64_MAX : 0};
}

}  // namespace

void Machine::step() {
  const Instruction& current = instruction();
  if (watcher) watcher->willExecute(function(), current);
  if (isGeneric(current.opcode) || !processor_.execute(*this, current)) {
    executeAs(function().info(current).meaning);
  }
}

void Machine::executeAs(Opcode opcode) {
  const Instruction& current = instruction();
  auto unsupported = [&] {
    return Failure{concat("the interpreter cannot run '", function().info(current).name, "'"),
                   true};
  };
  auto decideOnInputs = [&] {
    Scalar a = input(0);
    return decide(a, input(1));
  };

  switch (opcode) {
    case Call: return call(current);
    case Return: return leave(resultsOf(current));
    case Jump: return follow(0);
    case Branch: return branch(decideOnInputs());
    case Switch:
    case JumpTable: return follow(chooseCase(opcode, current));
    case IndirectJump: return follow(chooseLabel());
    case Unreachable: throw Failure{"the program has reached 'unreachable'"};
    case Trap: throw Trapped();
    case InlineAsm:
      // Without text or results it only restrains the optimizer.
      if (!function().inlineAsmOf(current).text.empty() || current.defCount) throw unsupported();
      break;
    case FrameAddress:
    case FirstTarget: throw unsupported();

    case Rename: break;
    case Copy:
    case Spill:
    case Reload: defineWhole(current.def(), readWhole(current.use(0))); break;
    case Swap: std::swap(placeOf(current.use(0)), placeOf(current.use(1))); break;
    case Table: define({placeTable(current)}, Type::I64); break;
    case Compare: define(truthOf(decideOnInputs()), Type::I64); break;
    case Select: select(decideOnInputs()); break;

    case Alloca:
      define({allocateOnStack(input(0).defined("the size"), "memory from 'alloca'")}, Type::I64);
      break;
    case StackSave: define({stack_.back().objects.size()}, Type::I64); break;
    case StackRestore: releaseObjects(input(0).defined("the stack pointer")); break;
    case ThreadAddress: define(input(0), Type::I64); break;
    case VaStart: startVariableArguments(readAddress(current.use(0))); break;
    case VaArg: fetchArgument(current); break;
    default:
      switch (genericInfo(opcode).family) {
        case Family::Arithmetic: computeScalar(opcode, current); break;
        case Family::Memory: accessMemory(opcode, current); break;
        case Family::F80: executeF80(current); break;
        case Family::Vector: computeVector(current); break;
        case Family::Question:
          // A pass may rightly give another answer, so such runs cannot be compared.
          if (watcher && opcode != ObjectWithin) throw unsupported();
          define(answerQuestion(current, input(0)), current.def().type);
          break;
        case Family::Special: throw unsupported();
      }
      if (nans == Nans::Arbitrary && mayBeFused(function(), current)) allowFusion(current);
  }
  advance();
}

const Operand& Machine::use(unsigned position) const {
  const Operand* operand = instruction().uses().data();
  for (; position > 0; --position) operand += operand[1].is(OperandFlag::Index) ? 2 : 1;
  return *operand;
}

Vector& Machine::placeOf(const Operand& value) {
  const Activation& activation = stack_.back();
  return values_[activation.base + (activation.hasRegisters ? indexOf(value.reg) : value.id)];
}

uint64_t Machine::addressOf(SlotId id) {
  Activation& activation = stack_.back();
  if (!activation.hasFrame) throw Failure{"a slot is used while the frame is not set up"};
  uint64_t& address = activation.slots[id];
  if (address) return address;
  const Slot& slot = function().slots[id];
  if (slot.kind != SlotKind::Incoming) {
    address =
        memory.allocate(slot.size, Storage::Stack, slot.name.empty() ? "a slot" : "$", slot.name);
    return address;
  }
  if (function().form != Form::Framed) return activation.incoming + slot.offset;
  const Frame& frame = function().frame;
  uint64_t words = 1 + frame.usesFramePointer + frame.savedRegisters.size();
  return activation.incoming + slot.offset - frame.size - words * target_.returnAddressSize;
}

/// Of an address, this is the base alone.
Vector Machine::readWhole(const Operand& operand) {
  switch (operand.kind) {
    case OperandKind::Value: {
      if (operand.is(OperandFlag::Undef)) break;
      if (operand.is(OperandFlag::InSlot)) {
        return loadWhole(memory, addressOf(operand.spillSlot()), operand.type);
      }
      const Vector& value = placeOf(operand);
      return isVector(operand.type) ? value : Vector{value[0].as(operand.type)};
    }
    case OperandKind::Immediate: return repeated({operand.unsignedNumber()});
    case OperandKind::Symbol:
      return {Scalar{environment_.addressOf(operand.symbol()) + operand.number}};
    case OperandKind::Slot: return {Scalar{addressOf(operand.slot()) + operand.number}};
    default: break;
  }
  if (isVector(operand.type)) return kArbitraryVector;
  return {Scalar::arbitrary(operand.type)};
}

Scalar Machine::computeAddress(const Operand& operand) {
  Scalar address = read(operand);
  if (operand.isValue()) address.bits += operand.number;
  const Operand* index = &operand + 1;
  if (&operand != &instruction().uses().back() && index->is(OperandFlag::Index)) {
    Scalar term = read(*index);
    address = {address.bits + term.bits * index->number,
               address.undefined | term.undefined * index->number};
  }
  return {address.bits, address.undefined | -address.undefined};
}

uint64_t Machine::readAddress(const Operand& operand) {
  return computeAddress(operand).defined("the address");
}

Vector Machine::wholeInput(unsigned position, Type typeInMemory) {
  const Operand& operand = use(position);
  if (!operand.isAddress()) return readWhole(operand);
  if (operand.kind != OperandKind::Literal)
    return loadWhole(memory, readAddress(operand), typeInMemory);
  return repeated({zeroExtend(operand.number, typeInMemory)});
}

void Machine::define(Scalar value, Type type, uint32_t index) {
  defineWhole(instruction().def(index), inLowWord(value.inRegister(type)));
}

void Machine::defineWhole(const Operand& def, const Vector& value) {
  if (def.is(OperandFlag::InSlot))
    return storeWhole(memory, addressOf(def.spillSlot()), def.type, value);
  Vector& place = placeOf(def) =
      isVector(def.type) ? value : inLowWord(value[0].inRegister(def.type));
  if (def.type == Type::V128) place[2] = place[3] = kArbitrary;
}

std::optional<bool> Machine::decide(Scalar a, Scalar b) {
  if (watcher) watcher->compared(a, b, 0);
  return compare(instruction().condition, instruction().type, a, b);
}

void Machine::branch(std::optional<bool> outcome) {
  follow(truthOf(outcome).defined("the branch") ? 0 : 1);
}

void Machine::select(std::optional<bool> outcome) {
  Type type = instruction().def().type;
  auto choice = [&](unsigned position) {
    Type given = use(position).isAddress() ? type : use(position).type;
    return wholeInput(position, type)[0].inRegister(given);
  };
  Scalar x = choice(2);
  Scalar y = choice(3);
  define(!outcome   ? Scalar{x.bits, x.undefined | y.undefined | (x.bits ^ y.bits)}
         : *outcome ? x
                    : y,
         type);
}

void Machine::computeScalar(Opcode opcode, const Instruction& instruction) {
  const OpcodeInfo& generic = genericInfo(opcode);
  bool converts = !generic.defs[0].types.empty();
  Type type = converts ? instruction.def().type : instruction.type;
  Scalar a = input(0);
  Scalar b = generic.uses.count > 1 ? input(1) : Scalar();
  if (opcode == Add && use(0).isValue() && use(0).plain() == use(1).plain() &&
      !use(1).isAddress()) {
    // A doubling loses no defined bit.
    opcode = Shl;
    b = {1};
  }
  Scalar result = compute(
      {opcode, instruction.type, type, instruction.is(InstructionFlag::NoSignedWrap), nans}, a, b);
  bool clears = type == Type::I32 && function().has(instruction, Trait::ClearsUpperHalf);
  define(result, clears ? Type::I64 : type);
}

void Machine::computeVector(const Instruction& instruction) {
  inputs_.clear();
  for (const Operand& use : instruction.uses()) inputs_.push_back(readWhole(use));
  defineWhole(instruction.def(), computeLanes(instruction, inputs_, nans));
}

/// Makes a lane of a sum arbitrary if it would differ had a product in it not been rounded.
void Machine::allowFusion(const Instruction& sum) {
  Type type = sum.type;
  Vector& result = placeOf(sum.def());
  bool subtracts = sum.opcode == FSub || sum.opcode == VectorSub;
  for (unsigned side = 0; side < 2; ++side) {
    const Instruction* product = function().definition(sum.use(side));
    if (!product || (product->opcode != FMul && product->opcode != VectorMul)) continue;
    for (unsigned start = 0; start < bitsOf(sum.def().type); start += bitsOf(type)) {
      auto lane = [&](const Operand& operand, bool isNegated) {
        uint64_t bits = readWhole(operand)[start / 64].bits >> start % 64;
        return Operand::ofBits(type, bits).floatNumber() * (isNegated ? -1 : 1);
      };
      double a = lane(product->use(0), subtracts && side == 1);
      double b = lane(product->use(1), false);
      double c = lane(sum.use(1 - side), subtracts && side == 0);
      double fused =
          type == Type::F32 ? std::fmaf(float(a), float(b), float(c)) : std::fma(a, b, c);
      if (Operand::ofFloat(type, fused) != Operand::ofFloat(type, lane(sum.def(), false)))
        result[start / 64].undefined |= zeroExtend(-1, type) << start % 64;
    }
  }
}

uint64_t Machine::placeTable(const Instruction& table) {
  uint64_t& address = tables_[&table];
  if (address) return address;
  uint64_t size = sizeOf(table.type);
  address = memory.allocate(size * table.useCount(), Storage::Static, "a table");
  for (uint32_t i = 0; i < table.useCount(); ++i) {
    memory.store(address + i * size, size, read(table.use(i)).as(table.type));
  }
  memory.makeConstant(address);
  return address;
}

// There is one thread, so atomic operations are ordinary ones.
void Machine::accessMemory(Opcode opcode, const Instruction& instruction) {
  Type type = instruction.type;
  if (opcode == Fence) return;
  // A load clears the rest of what it defines.
  if (opcode == Load) return defineWhole(instruction.def(), wholeInput(0, type));
  uint64_t address = readAddress(*instruction.address());
  switch (opcode) {
    case Store: return storeWhole(memory, address, type, readWhole(instruction.use(0)));
    case SetMemory: return memory.fill(address, input(1), instruction.use(2).number);
    case CopyMemory:
      return memory.copy(address, readAddress(instruction.use(1)), instruction.use(2).number);
    default: break;
  }

  Scalar old = memory.load(address, sizeOf(type));
  Scalar given = input(0);
  if (opcode == AtomicAdd) {
    given = compute({Add, type}, old, given);
  } else if (opcode == CompareExchange) {
    if (watcher) watcher->compared(old, given, 0);
    bool isEqual = old.defined("the comparison") == given.defined("the comparison");
    given = isEqual ? input(1) : old;
  }
  memory.store(address, sizeOf(type), given);
  define(old, type);
}

void Machine::executeF80(const Instruction& instruction) {
  auto address = [&](uint32_t index) { return readAddress(instruction.use(index)); };
  auto number = [&](uint32_t index) { return loadF80(memory, address(index)); };
  switch (instruction.opcode) {
    case F80From: return storeF80(memory, address(1), toF80(instruction.type, input(0)));
    case F80To: return define(fromF80(instruction.def().type, number(0)), instruction.def().type);
    case F80Compare: {
      F80 a = number(0);
      return define(compareF80(instruction.condition, a, number(1)), Type::I32);
    }
    default:
      F80 a = number(1);
      storeF80(memory, address(0),
               computeF80(instruction.opcode, a, number(instruction.useCount() - 1), nans));
  }
}

void Machine::fetchArgument(const Instruction& instruction) {
  const Parameter& wanted = function().signatureOf(instruction).results[0];
  ArgumentCursor cursor = cursorAt(readAddress(instruction.use(0)));
  if (wanted.aggregate) return cursor.next(wanted, readAddress(instruction.use(1)));
  defineWhole(instruction.def(), cursor.nextWhole(wanted.type));
}

uint32_t Machine::chooseCase(Opcode opcode, const Instruction& terminator) {
  uint64_t choice = input(0).defined("the jump");
  std::span<const Operand> cases = terminator.uses().subspan(1);
  for (uint32_t i = 0; watcher && i < cases.size(); ++i) {
    watcher->compared({choice}, {cases[i].unsignedNumber()}, i);
  }
  for (const Operand& temporary : terminator.defs()) defineWhole(temporary, {kArbitrary});
  if (opcode == JumpTable) {
    if (choice >= cases.size()) throw Failure{concat("the table has no case ", int64_t(choice))};
    return cases[choice].successor();
  }
  for (const Operand& each : cases) {
    if (each.unsignedNumber() == choice) return each.successor();
  }
  return 0;
}

uint32_t Machine::chooseLabel() {
  uint64_t address = wholeInput(0, Type::I64)[0].defined("the jump");
  const Block& block = function().blockOf(instruction());
  for (uint32_t i = 0; i < block.successors.size(); ++i) {
    if (environment_.addressOf(function().block(block.successor(i)).label) != address) continue;
    for (uint32_t other = 0; watcher && other < block.successors.size(); ++other) {
      watcher->compared({i}, {other}, other);
    }
    return i;
  }
  throw Failure{"the address is not the label of a successor"};
}

// All phis read their operands before any defines its value.
void Machine::follow(uint32_t successor) {
  Edge edge = function().blockOf(instruction()).successors[successor];
  const Instruction* next = function().block(edge.block).first;
  inputs_.clear();
  for (const Instruction* phi = next; phi->isPhi(); phi = phi->next) {
    inputs_.push_back(readWhole(phi->use(edge.index)));
  }
  for (const Vector& input : inputs_) {
    defineWhole(next->def(), input);
    next = next->next;
  }
  stack_.back().current = next;
}

}  // namespace minicc::interpreter
