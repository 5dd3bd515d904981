// The textbook machine starts up to four instructions in a cycle, in order:
//
//     unit      count   runs                                  latency
//     alu       2       integer operations, copies, branches  1
//     memory    1       loads and stores                      2
//     adder     1       floating point, except the below      2
//     multiply  1       multiplication                        3
//                       division and square root              8, and the unit is busy for 4
//
// An instruction with an operand in memory needs the memory unit too. A constant is free.

#include "mir/machine_model.h"

#include "mir/ir/function.h"

namespace minicc {

namespace {

enum Unit : uint16_t { kAlu, kMemory, kAdder, kMultiplier };
constexpr uint16_t kLoadLatency = 2;

/// The second use counts only for an instruction that accesses memory.
struct Operation {
  uint16_t latency;
  ResourceUse uses[2];
};
constexpr Operation kSimple{1, {{kAlu, 1}, {kMemory, 1}}};
constexpr Operation kFloat{2, {{kAdder, 1}, {kMemory, 1}}};
constexpr Operation kMultiply{3, {{kMultiplier, 1}, {kMemory, 1}}};
constexpr Operation kDivide{8, {{kMultiplier, 4}, {kMemory, 1}}};

const Operation& operationOf(const OpcodeInfo& info, Type type) {
  using enum Opcode;
  if (info.meaning == Mul || info.meaning == FMul || info.lanes.onIntegers == Mul) return kMultiply;
  if (info.lanes.onFloats == FDiv || info.lanes.onFloats == FSqrt) return kDivide;
  if (info.is(Trait::Intrinsic) && info.is(Trait::RaisesFloatException)) return kFloat;
  if (info.meaning == FDiv || info.meaning == FSqrt || info.is(Trait::MayTrap)) return kDivide;
  return isFloat(type) && info.meaning != Copy ? kFloat : kSimple;
}

class TextbookMachine final : public MachineModel {
 public:
  TextbookMachine() {
    name = "textbook";
    issueWidth = 4;
    resources = {{"alu", 2}, {"memory", 1}, {"adder", 1}, {"multiply", 1}};
  }

  Timing timing(const Function& function, const Instruction& instruction) const override {
    const OpcodeInfo& info = function.info(instruction);
    const Operation& operation = operationOf(info, instruction.type);
    const Operand* address = instruction.address();
    bool accesses =
        address && address->kind != OperandKind::Literal && info.is({Trait::Loads, Trait::Stores});

    Timing result{.latency = operation.latency, .uses = {operation.uses, accesses ? 2U : 1U}};
    if (accesses && info.is(Trait::Loads)) result.loadLatency = kLoadLatency;
    if (accesses && (info.meaning == Opcode::Load || info.meaning == Opcode::Store)) {
      result.latency = 0;
      result.uses = result.uses.subspan(1);
    }
    return result;
  }
};

}  // namespace

const MachineModel& textbookMachine() {
  static const TextbookMachine machine;
  return machine;
}

}  // namespace minicc
