// The laid-out frame: slots, saved registers, and the alignment of the stack.

#include <algorithm>

#include "mir/verifier/checks.h"

namespace minicc::verifier {

namespace {

/// The distance from the stack pointer up to the arguments on the stack.
int64_t depthOfFrame(const Function& function) {
  const Frame& frame = function.frame;
  uint64_t words = 1 + frame.usesFramePointer + frame.savedRegisters.size();
  return int64_t(frame.size + words * function.target().returnAddressSize);
}

void checkSlot(Report& report, SlotId id) {
  const Function& function = report.function;
  const Slot& slot = function.slots[id];
  if (slot.kind == SlotKind::Incoming) {
    if (slot.offset >= depthOfFrame(function)) return;
    report.add("frame-slot", {}, id, " is incoming, but is not above the return address");
  } else if (slot.offset < 0 || slot.offset + slot.size > function.frame.size) {
    report.add("frame-slot", {}, id, " is outside the frame of ", function.frame.size, " bytes");
  } else if (slot.kind == SlotKind::Outgoing && slot.offset != 0) {
    report.add("frame-slot", {}, id, " is outgoing, but is not at the bottom of the frame");
  } else if (slot.offset % slot.alignment != 0 || slot.alignment > function.frame.alignment ||
             depthOfFrame(function) % std::min(slot.alignment, function.target().stackAlignment)) {
    report.add("frame-slot", {}, id, " is not aligned to ", slot.alignment, " bytes");
  }
}

void checkOverlaps(Report& report, const FrameUse& use) {
  const auto& slots = report.function.slots;
  std::vector<std::pair<int64_t, SlotId>> order;
  for (uint32_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[SlotId(i)];
    if (!use.isSlotNamed[SlotId(i)] || slot.size == 0 || slot.kind == SlotKind::Incoming) continue;
    order.emplace_back(slot.offset, SlotId(i));
  }
  std::sort(order.begin(), order.end());
  auto endOf = [&](SlotId id) { return slots[id].offset + int64_t(slots[id].size); };
  SlotId highest;
  for (auto [offset, id] : order) {
    if (highest && offset < endOf(highest)) report.add("frame-slot", {}, id, " overlaps ", highest);
    if (!highest || endOf(id) > endOf(highest)) highest = id;
  }
}

}  // namespace

void checkSlotAlignments(Report& report) {
  const Function& function = report.function;
  if (function.frame.usesFramePointer) return;
  for (const Slot& slot : function.slots) {
    if (slot.alignment <= function.target().stackAlignment) continue;
    return report.add("frame-pointer", {}, "a slot aligned to ", slot.alignment,
                      " needs a frame pointer");
  }
}

void checkFrame(Report& report, const FrameUse& use, Thoroughness thoroughness) {
  const Function& function = report.function;
  const Target& target = function.target();
  const Frame& frame = function.frame;
  for (uint32_t i = 0; i < function.slots.size(); ++i) {
    if (use.isSlotNamed[SlotId(i)]) checkSlot(report, SlotId(i));
  }
  if (thoroughness == Thoroughness::Full) checkOverlaps(report, use);

  RegisterSet saveable = target.calleeSaved - function.reservedRegisters();
  for (Register reg : (use.written & saveable) - frame.savedRegisters) {
    report.add("callee-saved", {}, reg, " is written, but the frame does not save it");
  }
  for (Register reg : frame.savedRegisters - saveable) {
    report.add("callee-saved", {}, reg, " is not a register for the frame to save");
  }
  if (frame.alignment > target.stackAlignment && !frame.usesFramePointer) {
    report.add("frame-pointer", {}, "a frame aligned to ", frame.alignment,
               " needs a frame pointer");
  }
  if (use.firstCall && depthOfFrame(function) % target.stackAlignment != 0) {
    report.add("stack-alignment", *use.firstCall, "the stack is ", depthOfFrame(function),
               " bytes deep at this call, which is no multiple of ", target.stackAlignment);
  }
}

}  // namespace minicc::verifier
