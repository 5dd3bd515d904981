#include "target-x86/emit/debug/trace.h"

#include "target-x86/emit/prepared_function.h"
#include "target-x86/native/expand.h"
#include "target-x86/opcodes.h"

namespace minicc::x86 {

namespace {

std::vector<Home> findHomes(const Function& function) {
  // A slot that no operand names has no room in the frame.
  IdVector<SlotId, uint8_t> isNamed(function.slots.size());
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& use : instruction.uses()) {
        if (use.isSlot()) isNamed[use.slot()] = true;
      }
    }
  }
  std::vector<Home> homes;
  for (uint32_t i = 0; i < function.slots.size(); ++i) {
    VariableInstance variable = function.slots[SlotId(i)].variable;
    if (variable.id && isNamed[SlotId(i)]) {
      homes.push_back({variable, placeOfSlot(function, SlotId(i))});
    }
  }
  return homes;
}

bool takesRoom(const NativeInstruction& instruction, const NativeCode& code) {
  if (instruction.mnemonic != Mnemonic::InlineAsm)
    return instruction.mnemonic < Mnemonic::InlineAsm;
  return !isBlank(code.inlineAsms[instruction.operands[0].number]);
}

/// What the first instruction from `first` on that has a location says.
Location firstLocation(const Instruction* first) {
  while (first && !first->location) first = first->next;
  return first ? first->location : Location();
}

class Tracer {
 public:
  Tracer(const Function& function, NativeCode& code) : function_(function), code_(code) {}

  Trace run() {
    std::vector<NativeInstruction> original = std::exchange(code_.instructions, {});
    code_.instructions.reserve(2 * original.size());
    for (const NativeInstruction& instruction : original) {
      if (instruction.mnemonic == Mnemonic::Label) {
        startsBlock_ |= instruction.operands[0].id < function_.blockCount();
      } else if (takesRoom(instruction, code_)) {
        visit(*instruction.origin);
      }
      code_.instructions.push_back(instruction);
    }
    trace_.inlinedLocations = function_.inlinedLocations;
    trace_.homes = findHomes(function_);
    return std::move(trace_);
  }

 private:
  /// A label just before the instruction that is being visited.
  uint32_t labelHere() {
    auto& instructions = code_.instructions;
    if (instructions.size() != afterLabel_) {
      instructions.push_back({Mnemonic::Label,
                              {},
                              nullptr,
                              {NativeOperand::of(NativeKind::Label, code_.labelCount++)}});
      afterLabel_ = instructions.size();
    }
    return code_.labelCount - 1;
  }

  void visit(const Instruction& origin) {
    Location location = function_.withoutState(origin.location);
    bool isSetUp = origin.opcode == Prologue || location == function_.location ||
                   location == function_.withoutState(function_.parameters().location);
    bool isPrologueEnd = isInPrologue_ && !isSetUp;
    if (isPrologueEnd) isInPrologue_ = false;
    // Code of the compiler's own belongs to the statement before it, unless a jump comes between.
    if (isInPrologue_) {
      location = function_.location;
    } else if (!location || origin.opcode == Prologue) {
      if (startsBlock_ || isPrologueEnd)
        location = function_.withoutState(firstLocation(origin.next));
      if (!location || !(startsBlock_ || isPrologueEnd)) location = current_;
    }
    if (location != current_ || startsBlock_ || isPrologueEnd) {
      trace_.stretches.push_back({labelHere(), location, startsBlock_, isPrologueEnd});
    }
    current_ = location;
    startsBlock_ = false;
  }

  const Function& function_;
  NativeCode& code_;
  Trace trace_;
  size_t afterLabel_ = SIZE_MAX;
  Location current_;
  bool startsBlock_ = true;
  bool isInPrologue_ = true;
};

}  // namespace

Place placeOfSlot(const Function& function, SlotId slot) {
  constexpr int64_t kWord = 8;
  const Frame& frame = function.frame;
  NativeOperand address = slotAddress(function, slot);
  if (frame.usesFramePointer && address.reg == kRsp) {
    // The stack pointer was rounded down, and is no fixed distance from the frame address.
    return {Place::Base::Register, true, kRsp, {}, address.number};
  }
  int64_t below = address.reg == kRbp
                      ? 2 * kWord
                      : int64_t(frame.size) + kWord * (1 + frame.savedRegisters.size());
  return {.base = Place::Base::Frame, .isMemory = true, .number = address.number - below};
}

Trace traceFunction(const Function& function, NativeCode& code) {
  return Tracer(function, code).run();
}

}  // namespace minicc::x86
