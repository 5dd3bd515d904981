// What the x86 opcodes do. Most act like a generic opcode, and their row in target.cpp says which.
// This file states the others, and the cases in which x86 defines more than generic MIR does.
// tests/unit/target-x86/meaning_test.cpp holds each against the real processor.

#include "target-x86/meaning.h"

#include <cmath>

#include "mir/interpreter/machine.h"
#include "target-x86/abi/convention.h"
#include "target-x86/instructions.h"
#include "target-x86/opcodes.h"
#include "target-x86/row_meaning.h"

namespace minicc::x86 {

namespace {

using namespace interpreter;
using G = Opcode;

/// The bits of the x87 control word that choose the rounding; both are set for truncation.
constexpr uint64_t kRoundingBits = 0xc00;

/// One instruction, as it runs.
struct Execution {
  Machine& machine;
  const Instruction& instruction;
  Type type = instruction.type;

  Scalar input(unsigned position) const { return machine.input(position); }
  Scalar apply(Opcode opcode, Scalar a, Scalar b) const { return compute({opcode, type}, a, b); }
  uint64_t address() const { return machine.readAddress(*instruction.address()); }
  /// Writing 32 bits clears the upper 32.
  void define(Scalar value, uint32_t index = 0) const {
    machine.define(value.as(type), type == Type::I32 ? Type::I64 : type, index);
  }

  /// Only the low 5 or 6 bits of the count are read, even by a narrow shift.
  void shift(Opcode opcode) const {
    Scalar count = compute({G::And, Type::I64}, input(1), {type == Type::I64 ? 63U : 31U});
    if (type >= Type::I32 || opcode == G::RotateLeft) {
      bool isExact = instruction.is(InstructionFlag::NoSignedWrap);
      return define(compute({opcode, type, type, isExact}, input(0), count));
    }
    Scalar wide = compute({opcode == G::AShr ? G::SExt : G::ZExt, type, Type::I32}, input(0));
    define(compute({opcode, Type::I32}, wide, count));
  }

  void addScaled() const {
    define(apply(G::Add, apply(G::Add, input(0), apply(G::Mul, input(1), input(2))), input(3)));
  }

  void defineBoth(Opcode inRax, Opcode inRdx) const {
    Scalar a = input(0);
    Scalar b = input(1);
    define(apply(inRax, a, b), 0);
    define(apply(inRdx, a, b), 1);
  }

  void computeWithCarry(Opcode opcode) const {
    Scalar a = input(0);
    Scalar b = input(1);
    Scalar low = apply(opcode, a, b);
    Scalar carry = truthOf(opcode == G::Add ? compare(Condition::ULt, type, low, a)
                                            : compare(Condition::ULt, type, a, b));
    Scalar high = apply(opcode, apply(opcode, input(2), input(3)), carry);
    define(low, 0);
    define(high, 1);
  }

  void update(Opcode opcode) const {
    machine.memory.store(address(), sizeOf(type), apply(opcode, input(1), input(0)));
  }

  std::optional<bool> test() const { return machine.decide(apply(G::And, input(0), input(1)), {}); }

  std::optional<bool> testBit() const {
    Scalar number = compute({G::And, Type::I64}, input(1), {bitsOf(type) - 1});
    return machine.decide(apply(G::And, apply(G::LShr, input(0), number), {1}), {});
  }

  void chooseFirstIf(Condition condition) const {
    Scalar a = input(0);
    Scalar b = input(1);
    if (machine.watcher) machine.watcher->compared(a, b, 0);
    std::optional<bool> outcome = compare(condition, type, a, b);
    define(!outcome ? Scalar::arbitrary(type) : *outcome ? a : b);
  }

  void combineBits(Opcode opcode) const {
    define(compute({opcode, integerOfSize(sizeOf(type))}, input(0), input(1)));
  }

  void defineConstant() const {
    Vector value;
    for (uint32_t i = 0; i < instruction.useCount(); ++i) value[i] = input(i);
    machine.defineWhole(instruction.def(), value);
  }

  void resize() const {
    Type from = instruction.use(0).type;
    Vector value = machine.wholeInput(0, from);
    machine.defineWhole(instruction.def(),
                        isVector(from) ? value : inLowWord(value[0].inRegister(from)));
  }

  void pushX87() const {
    machine.floatStack.push(type == Type::F80 ? loadF80(machine.memory, address())
                                              : toF80(type, input(0)));
  }

  void popX87() const {
    F80 top = machine.floatStack.pop();
    if (type == Type::F80) return storeF80(machine.memory, address(), top);
    bool truncates = (machine.floatStack.mode & kRoundingBits) == kRoundingBits;
    if (type != Type::I64 || !truncates) requireNearest();
    if (type == Type::I64 && !truncates && top) top = std::nearbyint(*top);
    machine.memory.store(address(), sizeOf(type), fromF80(type, top));
  }

  void computeX87(Opcode opcode, bool takesTwo) const {
    requireNearest();
    F80 top = machine.floatStack.pop();
    F80 below = takesTwo ? machine.floatStack.pop() : top;
    machine.floatStack.push(computeF80(opcode, below, top, machine.nans));
  }

  void requireNearest() const {
    if (machine.floatStack.mode == FloatStack().mode) return;
    throw Failure{"the interpreter cannot compute in this mode of the x87", true};
  }

  /// Returns false for an opcode that is not stated here. Branches are for the caller.
  bool run() const;
};

bool Execution::run() const {
  FloatStack& x87 = machine.floatStack;
  switch (Op(instruction.opcode)) {
    case Lea: define(machine.computeAddress(instruction.use(0))); break;
    case AddScaled: addScaled(); break;
    case Shl:
    case LShr:
    case AShr:
    case RotateLeft: shift(machine.function().info(instruction).meaning); break;
    case HighestBit:
      define(apply(G::Xor, apply(G::LeadingZeros, input(0), {}), {bitsOf(type) - 1}));
      break;
    case SDiv: defineBoth(G::SDiv, G::SRem); break;
    case UDiv: defineBoth(G::UDiv, G::URem); break;
    case SMulWide: defineBoth(G::Mul, G::SMulHigh); break;
    case UMulWide: defineBoth(G::Mul, G::UMulHigh); break;

    case AddWide: computeWithCarry(G::Add); break;
    case SubWide: computeWithCarry(G::Sub); break;
    case AddTo: update(G::Add); break;
    case SubFrom: update(G::Sub); break;
    case AndTo: update(G::And); break;
    case OrTo: update(G::Or); break;
    case XorTo: update(G::Xor); break;
    case TestSet: machine.define(truthOf(test()), Type::I64); break;
    case TestSelect: machine.select(test()); break;

    case FMin: chooseFirstIf(Condition::FLt); break;
    case FMax: chooseFirstIf(Condition::FGt); break;
    case FAnd: combineBits(G::And); break;
    case FXor: combineBits(G::Xor); break;
    case ZeroVector: machine.defineWhole(instruction.def(), {}); break;
    case VectorConstant: defineConstant(); break;
    case Resize: resize(); break;
    case X87Push: pushX87(); break;
    case X87Pop: popX87(); break;
    case X87Swap: {
      F80 top = x87.pop();
      F80 below = x87.pop();
      x87.push(top);
      x87.push(below);
      break;
    }
    case X87Add: computeX87(G::F80Add, true); break;
    case X87Sub: computeX87(G::F80Sub, true); break;
    case X87Mul: computeX87(G::F80Mul, true); break;
    case X87Div: computeX87(G::F80Div, true); break;
    case X87Neg: computeX87(G::F80Neg, false); break;
    case X87Abs: computeX87(G::F80Abs, false); break;
    case X87Set: {
      F80 top = x87.pop();
      machine.define(compareF80(instruction.condition, top, x87.pop()), Type::I64);
      break;
    }
    case X87SaveMode: machine.memory.store(address(), sizeOf(type), {x87.mode}); break;
    case X87LoadMode: x87.mode = input(0).defined("the mode"); break;

    case Prologue: machine.setUpFrame(); break;
    case Epilogue: machine.takeDownFrame(); break;
    case SetCanary:
    case CheckCanary: break;  // The interpreter reports an overrun where it happens.
    default:
      if (!hasRow(instruction.opcode)) return false;
      executeRow(machine, instruction);
  }
  machine.advance();
  return true;
}

class X86Processor final : public Processor {
 public:
  Passing classify(const Aggregate& aggregate) const override {
    Classification found = x86::classify({.aggregate = &aggregate});
    Passing passing = {found.where == Classification::Registers ? Passing::Registers
                       : found.where == Classification::X87     ? Passing::FloatStack
                                                                : Passing::Memory};
    for (const Piece& piece : found.pieces()) {
      passing.storage[passing.pieceCount++] = {piece.type, piece.offset, piece.size};
    }
    return passing;
  }

  bool execute(Machine& machine, const Instruction& instruction) const override {
    Execution execution{machine, instruction};
    switch (Op(instruction.opcode)) {
      case TestBranch: machine.branch(execution.test()); break;
      case BitBranch: machine.branch(execution.testBit()); break;
      case Exchange: machine.executeAs(G::AtomicExchange); break;
      case ExchangeAdd: machine.executeAs(G::AtomicAdd); break;
      case CompareExchange: machine.executeAs(G::CompareExchange); break;
      case Fence: machine.executeAs(G::Fence); break;
      case TailCall: machine.executeAs(G::Call); break;
      default: return execution.run();
    }
    return true;
  }
};

}  // namespace

const Processor& processor() {
  static const X86Processor instance;
  return instance;
}

}  // namespace minicc::x86
