#include "target-x86/emit/debug/trace.h"

#include "target-x86/emit/debug/location_lists.h"
#include "target-x86/emit/mnemonics.h"
#include "target-x86/emit/prepared_function.h"
#include "target-x86/native/expand.h"
#include "target-x86/opcodes.h"

namespace minicc::x86 {

namespace {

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

/// A slot that no operand names has no room in the frame, and gets no place.
IdVector<SlotId, Place> placesOfSlots(const Function& function) {
  IdVector<SlotId, Place> places(function.slots.size());
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& operand : instruction.operands()) {
        if (!operand.isSlot() && !operand.is(OperandFlag::InSlot)) continue;
        SlotId slot = operand.isSlot() ? operand.slot() : operand.spillSlot();
        if (!places[slot]) places[slot] = placeOfSlot(function, slot);
      }
    }
  }
  return places;
}

bool takesRoom(const NativeInstruction& instruction, const NativeCode& code) {
  if (instruction.mnemonic != Mnemonic::InlineAsm) return !isDirective(instruction.mnemonic);
  return !isBlank(code.inlineAsms[instruction.operands[0].number]);
}

/// Whether an instruction's location tells how far the program has come.
bool marksProgress(const Function& function, const Instruction& instruction) {
  const VariableStates* states = function.variableStates.get();
  return instruction.location && instruction.opcode != Prologue &&
         !(states && states->stateAt(instruction.location) == VariableStates::kDisplaced);
}

Location nextLocation(const Function& function, const Instruction& instruction) {
  const Instruction* next = instruction.next;
  while (next && !marksProgress(function, *next)) next = next->next;
  return next ? next->location : Location();
}

class Tracer {
 public:
  Tracer(const Function& function, NativeCode& code)
      : function_(function), code_(code), slotPlaces_(placesOfSlots(function)) {
    if (function.variableStates) locations_.emplace(function, slotPlaces_, trace_);
  }

  Trace run() {
    std::vector<NativeInstruction> original = std::exchange(code_.instructions, {});
    code_.instructions.reserve(2 * original.size());
    for (const NativeInstruction& instruction : original) {
      if (takesRoom(instruction, code_)) {
        visit(instruction);
        continue;
      }
      startsBlock_ |= instruction.mnemonic == Mnemonic::Label &&
                      instruction.operands[0].id < function_.blockCount();
      code_.instructions.push_back(instruction);
    }
    if (locations_) locations_->finish();
    trace_.inlinedLocations = function_.inlinedLocations;
    for (uint32_t i = 0; i < function_.slots.size(); ++i) {
      Place place = slotPlaces_[SlotId(i)];
      for (SlotId id(i); place && id; id = function_.slots[id].nextMerged) {
        VariableInstance variable = function_.slots[id].variable;
        if (variable.id) trace_.homes.push_back({variable, place});
      }
    }
    return std::move(trace_);
  }

 private:
  /// A label at the end of the code so far.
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

  void visit(const NativeInstruction& instruction) {
    const Instruction& origin = *instruction.origin;
    locate(origin);
    // Any part of an instruction but the first may find its results half written.
    bool isUnderWay =
        std::exchange(previous_, &origin) == &origin || isPseudo(instruction.mnemonic);
    if (locations_ && locations_->look(origin, current_, isUnderWay)) {
      locations_->commit({labelHere()});
    }
    code_.instructions.push_back(instruction);
    // For a caller's frame, a debugger looks at the last byte of the call.
    if (locations_ && isCall(instruction.mnemonic) && locations_->look(origin, current_, true)) {
      locations_->commit({labelHere(), true});
    }
  }

  bool setsUp(const Instruction& instruction) const {
    Location location = function_.withoutState(instruction.location);
    return instruction.opcode == Prologue || location == function_.location ||
           location == function_.withoutState(function_.parameters().location);
  }

  void locate(const Instruction& origin) {
    bool isPrologueEnd = isInPrologue_ && !setsUp(origin);
    isInPrologue_ &= !isPrologueEnd;
    bool isFresh = std::exchange(startsBlock_, false) || isPrologueEnd;
    // Code of the compiler's own belongs to the statement before it, unless a jump comes between.
    Location location = origin.location;
    if (isInPrologue_) {
      location = function_.location;
    } else if (!marksProgress(function_, origin)) {
      location = isFresh ? nextLocation(function_, origin) : current_;
    }
    current_ = location;
    location = function_.withoutState(location);
    std::vector<Stretch>& stretches = trace_.stretches;
    if (!location) location = stretches.empty() ? function_.location : stretches.back().location;
    if (isFresh || location != stretches.back().location) {
      stretches.push_back({labelHere(), location, isFresh, isPrologueEnd});
    }
  }

  const Function& function_;
  NativeCode& code_;
  IdVector<SlotId, Place> slotPlaces_;
  Trace trace_;
  std::optional<LocationListBuilder> locations_;
  size_t afterLabel_ = SIZE_MAX;
  const Instruction* previous_ = nullptr;
  Location current_;  ///< With its state.
  bool startsBlock_ = true;
  bool isInPrologue_ = true;
};

}  // namespace

Trace traceFunction(const Function& function, NativeCode& code) {
  return Tracer(function, code).run();
}

}  // namespace minicc::x86
