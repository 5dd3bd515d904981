// What each generic instruction does.

#include "mir/interpreter/arithmetic.h"
#include "mir/interpreter/machine.h"
#include "mir/ir/evaluate.h"
#include "mir/support/text.h"

namespace minicc::interpreter {

using enum Opcode;

void Machine::step() {
  Activation& activation = stack_.back();
  const Function& function = *activation.function;
  const Instruction& instruction = *activation.current;
  auto use = [&](uint32_t index) {
    return index < instruction.useCount() ? read(instruction.use(index)) : Scalar();
  };
  auto unsupported = [&] {
    return Failure{concat("the interpreter cannot run '", function.info(instruction).name, "'")};
  };

  switch (instruction.opcode) {
    case Call: return call(instruction);
    case Return: return leave(instruction);
    case Jump:
    case Branch:
    case Switch:
    case JumpTable:
    case IndirectJump:
      return follow(function.blockOf(instruction).successors[chooseSuccessor(instruction)]);
    case Unreachable: throw Failure{"the program has reached 'unreachable'"};
    case Trap: throw Failure{"the program has reached 'trap'"};
    case InlineAsm:
      // Without text or results it only restrains the optimizer.
      if (!function.inlineAsmOf(instruction).text.empty() || instruction.defCount)
        throw unsupported();
      break;
    case FrameAddress: throw unsupported();
    case Copy: defineWhole(readWhole(instruction.use(0))); break;
    case Table: define({placeTable(instruction)}); break;

    case Compare: {
      std::optional<bool> outcome = compare(instruction, use(0), use(1));
      define({outcome.value_or(false), !outcome});
      break;
    }
    case Select: {
      std::optional<bool> outcome = compare(instruction, use(0), use(1));
      define(outcome ? use(*outcome ? 2 : 3) : Scalar::arbitrary(instruction.def().type));
      break;
    }
    case Alloca:
      define({allocateOnStack(use(0).defined("the size"), "memory from 'alloca'")});
      break;
    case StackSave: define({activation.objects.size()}); break;
    case StackRestore: releaseObjects(use(0).defined("the stack pointer")); break;
    case ThreadAddress: define(use(0)); break;
    case VaStart:
      ArgumentCursor(memory, activation.variableArguments)
          .saveInList(readAddress(instruction.use(0)));
      break;
    case VaArg: fetchArgument(instruction); break;
    default:
      switch (function.info(instruction).family) {
        case Family::Arithmetic: define(compute(instruction, use(0), use(1))); break;
        case Family::Memory: accessMemory(instruction); break;
        case Family::F80: computeF80(instruction); break;
        case Family::Vector: computeVector(instruction); break;
        case Family::Special: throw unsupported();
      }
  }
  activation.current = instruction.next;
}

Scalar Machine::read(const Operand& operand) {
  Activation& activation = stack_.back();
  switch (operand.kind) {
    case OperandKind::Value: {
      Scalar value = activation.values[operand.value()];
      return {value.bits + operand.number, value.undefined};
    }
    case OperandKind::Immediate: return {operand.unsignedNumber()};
    case OperandKind::Symbol: return {addressOf(operand.symbol()) + operand.number};
    case OperandKind::Slot: {
      const Slot& slot = activation.function->slots[operand.slot()];
      uint64_t& address = activation.slots[operand.slot()];
      if (!address) {
        address = memory.allocate(slot.size, Storage::Stack, slot.name.empty() ? "a slot" : "$",
                                  slot.name);
      }
      return {address + operand.number};
    }
    default: return Scalar::arbitrary(operand.type);
  }
}

uint64_t Machine::readAddress(const Operand& operand) {
  return read(operand).defined("the address");
}

void Machine::define(Scalar scalar) {
  const Operand& def = stack_.back().current->def();
  stack_.back().values[def.value()] = scalar.as(def.type);
}

/// Reads a vector or a scalar.
Vector Machine::readWhole(const Operand& operand) {
  if (operand.type != Type::V128) return {read(operand)};
  const Activation& activation = stack_.back();
  if (operand.isUndef()) return {Scalar::arbitrary(Type::I64), Scalar::arbitrary(Type::I64)};
  return {activation.values[operand.value()], activation.highHalves[operand.value()]};
}

void Machine::defineWhole(const Vector& value) {
  Activation& activation = stack_.back();
  const Operand& def = activation.current->def();
  if (def.type != Type::V128) return define(value[0]);
  activation.highHalves.grow(activation.values.size());
  activation.values[def.value()] = value[0];
  activation.highHalves[def.value()] = value[1];
}

void Machine::computeVector(const Instruction& instruction) {
  if (!instruction.address()) {
    return defineWhole(computeLanes(instruction, readWhole(instruction.use(0)),
                                    readWhole(instruction.uses().back())));
  }
  constexpr uint64_t kHalf = sizeOf(Type::I64);
  uint64_t address = readAddress(*instruction.address());
  if (instruction.opcode == VectorLoad) {
    return defineWhole({memory.load(address, kHalf), memory.load(address + kHalf, kHalf)});
  }
  Vector value = readWhole(instruction.use(0));
  memory.store(address, kHalf, value[0]);
  memory.store(address + kHalf, kHalf, value[1]);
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
void Machine::accessMemory(const Instruction& instruction) {
  if (instruction.opcode == Fence) return;
  uint64_t address = readAddress(*instruction.address());
  uint64_t size = sizeOf(instruction.type);
  switch (instruction.opcode) {
    case Load: return define(memory.load(address, size));
    case Store: return memory.store(address, size, read(instruction.use(0)));
    case SetMemory:
      return memory.fill(address, read(instruction.use(1)), instruction.use(2).number);
    case CopyMemory:
      return memory.copy(address, readAddress(instruction.use(1)), instruction.use(2).number);
    default: break;
  }

  Scalar old = memory.load(address, size);
  Scalar given = read(instruction.use(0));
  if (instruction.opcode == AtomicAdd) {
    given = {old.bits + given.bits, old.undefined | given.undefined ? UINT64_MAX : 0};
  } else if (instruction.opcode == CompareExchange) {
    bool isEqual = old.defined("the comparison") == given.defined("the comparison");
    given = isEqual ? read(instruction.use(1)) : old;
  }
  memory.store(address, size, given);
  define(old);
}

void Machine::computeF80(const Instruction& instruction) {
  auto address = [&](uint32_t index) { return readAddress(instruction.use(index)); };
  auto input = [&](uint32_t index) { return loadF80(memory, address(index)); };
  switch (instruction.opcode) {
    case F80From:
      return storeF80(memory, address(1), toF80(instruction.type, read(instruction.use(0))));
    case F80To: return define(fromF80(instruction.def().type, input(0)));
    case F80Compare: {
      std::optional<long double> a = input(0);
      std::optional<long double> b = input(1);
      return define(a && b ? Scalar{holdsOfFloats(instruction.condition, *a, *b)} : Scalar{0, 1});
    }
    default: break;
  }

  std::optional<long double> result = input(1);
  std::optional<long double> last = input(instruction.useCount() - 1);
  if (!result || !last) return storeF80(memory, address(0), std::nullopt);
  switch (instruction.opcode) {
    case F80Add: *result += *last; break;
    case F80Sub: *result -= *last; break;
    case F80Mul: *result *= *last; break;
    case F80Div: *result /= *last; break;
    case F80Neg: result = -*last; break;
    default: result = __builtin_fabsl(*last);
  }
  storeF80(memory, address(0), result);
}

void Machine::fetchArgument(const Instruction& instruction) {
  const Parameter& wanted = stack_.back().function->signatureOf(instruction).results[0];
  uint64_t list = readAddress(instruction.use(0));
  ArgumentCursor cursor = ArgumentCursor::ofList(memory, list);
  if (wanted.aggregate) {
    memory.copy(readAddress(instruction.use(1)), cursor.skip(wanted), wanted.aggregate->size);
  } else {
    define(cursor.next(wanted.type));
  }
  cursor.saveInList(list);
}

uint32_t Machine::chooseSuccessor(const Instruction& terminator) {
  if (terminator.opcode == Jump) return 0;
  Scalar first = read(terminator.use(0));
  if (terminator.opcode == Branch) {
    std::optional<bool> outcome = compare(terminator, first, read(terminator.use(1)));
    return Scalar{!outcome.value_or(false), !outcome}.defined("the branch");
  }

  uint64_t choice = first.defined("the jump");
  for (const Operand& each : terminator.uses().subspan(1)) {
    if (each.unsignedNumber() == choice) return each.successor();
  }
  if (terminator.opcode == Switch) return 0;
  if (terminator.opcode == JumpTable)
    throw Failure{concat("the table has no case ", int64_t(choice))};
  const Function& function = *stack_.back().function;
  const Block& block = function.blockOf(terminator);
  for (uint32_t i = 0; i < block.successors.size(); ++i) {
    if (addressOf(function.block(block.successor(i)).label) == choice) return i;
  }
  throw Failure{"the address is not the label of a successor"};
}

// All phis read their operands before any defines its value.
void Machine::follow(Edge edge) {
  Activation& activation = stack_.back();
  const Block& block = activation.function->block(edge.block);
  phiInputs_.clear();
  for (const Instruction& phi : block.phis()) phiInputs_.push_back(readWhole(phi.use(edge.index)));
  activation.current = block.first;
  for (const Vector& input : phiInputs_) {
    defineWhole(input);
    activation.current = activation.current->next;
  }
}

}  // namespace minicc::interpreter
