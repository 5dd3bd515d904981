// Frame layout gives each slot its offset, and finds the registers to save.
//
//     arguments on the stack
//     return address
//     caller's rbp           ◄── rbp, if the function uses a frame pointer
//     saved registers
//     canary                 if the frame is protected: an overrun of an array reaches this first
//     arrays                 then also apart from the other slots, and with buffers on top
//     large slots
//     small slots            near rsp, where an offset takes one byte
//     arguments of calls     ◄── rsp
//
// It marks where the frame is set up and taken down with `x86.prologue` and `x86.epilogue`, which
// become pushes and pops only at emission. Linear in the size of the function.

#include <algorithm>
#include <tuple>

#include "mir/ir/builder.h"
#include "mir/support/error.h"
#include "mir/support/text.h"
#include "target-x86/abi/convention.h"
#include "target-x86/frame/shrink_wrap.h"
#include "target-x86/opcodes.h"
#include "target-x86/target.h"

namespace minicc::x86 {

namespace {

/// An offset has 32 bits, and an address may add up to 16 MiB of its own to a slot's.
constexpr uint64_t kLargestFrameInMiB = 2000;
/// Narrow values are spilled and reloaded as 32 bits.
constexpr uint32_t kSmallestSpill = 4;

/// What the code asks of the frame.
struct Needs {
  RegisterSet written;
  bool hasCalls = false;
  bool hasAlloca = false;
  bool makesPointers = false;  ///< To slots, which code that names none can then reach.
  SlotId canary;
  IdVector<SlotId, uint8_t> isNamed;
  std::vector<BlockId> blocks;  ///< Those that cannot run without the frame.
};

void checkSparesFramePointer(const Function& function, const Instruction& assembly) {
  if (!function.frame.usesFramePointer || !function.clobbers(assembly).contains(kRbp)) return;
  throw CompileError{function.sourceOf(assembly.location),
                     concat("asm: 'rbp' cannot be clobbered, as it is the frame pointer of '",
                            function.name(), "'")};
}

bool isOnlyAccessed(const Function& function, const Instruction& instruction, const Operand& slot) {
  return slot.isAddress() && function.has(instruction, {Trait::Loads, Trait::Stores}) &&
         instruction.opcode != Opcode::InlineAsm;
}

Needs findNeeds(const Function& function) {
  Needs needs;
  needs.isNamed.assign(function.slots.size());
  for (BlockId block : function.blocks()) {
    RegisterSet mentioned;
    bool needsFrame = false;
    for (const Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& operand : instruction.operands()) {
        if (operand.reg != Register::None) {
          mentioned.insert(operand.reg);
        } else if (operand.isSlot() || operand.is(OperandFlag::InSlot)) {
          needs.isNamed[operand.isSlot() ? operand.slot() : operand.spillSlot()] = true;
          needsFrame = true;
          needs.makesPointers |=
              operand.isSlot() && !isOnlyAccessed(function, instruction, operand);
        }
      }
      if (instruction.opcode == Call) {
        for (SlotId root : function.siteOf(instruction).roots) needs.isNamed[root] = true;
      }
      needs.hasAlloca |= instruction.opcode == Alloca;
      if (instruction.opcode == Opcode::InlineAsm) checkSparesFramePointer(function, instruction);
      if (function.has(instruction, Trait::Call) || instruction.opcode == Opcode::InlineAsm) {
        mentioned |= function.clobbers(instruction);
        needs.hasCalls = needsFrame = true;
      }
    }
    needs.written |= mentioned;
    if (needsFrame || !(mentioned & kCalleeSaved).empty()) needs.blocks.push_back(block);
  }
  return needs;
}

bool needsCanary(const Function& function, const Needs& needs) {
  if (function.is(FunctionFlag::ProtectsAlways)) return true;
  if (!function.is({FunctionFlag::ProtectsBuffers, FunctionFlag::ProtectsLocals})) return false;
  bool isStrong = function.is(FunctionFlag::ProtectsLocals);
  for (uint32_t i = 0; i < function.slots.size(); ++i) {
    SlotContents least = isStrong ? SlotContents::Array : SlotContents::Buffer;
    if (needs.isNamed[SlotId(i)] && function.slots[SlotId(i)].contents >= least) return true;
  }
  return needs.hasAlloca || (isStrong && needs.makesPointers);
}

/// Sets a canary at the entry, and checks it before each return and tail call.
void addCanary(Function& function, Needs& needs) {
  needs.canary =
      function.slots.add({.size = kEightbyte, .alignment = kEightbyte, .name = "canary"});
  needs.isNamed.add(true);
  needs.hasCalls = true;  // of the function that reports an overrun
  Operand canary = Operand::ofSlot(needs.canary).at();
  Builder(function, *function.parameters().next)
      .add(opcode(SetCanary), Type::I64, {}, {canary})
      .location = function.location;
  for (BlockId block : function.blocks()) {
    Instruction& exit = function.block(block).terminator();
    if (exit.opcode != Return && exit.opcode != TailCall) continue;
    Builder(function, exit).add(opcode(CheckCanary), Type::I64, {}, {canary});
  }
}

/// The allocator takes these for scratch registers, so they are saved once it has done.
void preserveWindowsRegisters(Function& function) {
  constexpr uint32_t kStride = sizeOf(Type::V128);
  SlotId slot = function.slots.add(
      {.size = uint64_t{kPreservedByWindows.size()} * kStride, .alignment = kEightbyte});
  std::vector<Operand> places;
  InlineAsm save, restore;
  for (Register reg : kPreservedByWindows) {
    std::string_view move = kSseRegisters.contains(reg) ? "movups " : "movq ";
    std::string_view name = function.target().nameOf(reg);
    append(save.text, move, "%%", name, ", %", places.size(), "\n\t");
    append(restore.text, move, '%', places.size(), ", %%", name, "\n\t");
    places.push_back(Operand::ofSlot(slot).at(int64_t(places.size() * kStride)));
  }
  auto insert = [&](InlineAsm assembly, Instruction& next) {
    assembly.constraints.assign(places.size(), "m");
    Builder(function, next)
        .add(Opcode::InlineAsm, Type::None, std::span<const Operand>(), places)
        .detail = function.inlineAsms.size();
    function.inlineAsms.push_back(std::move(assembly));
  };
  insert(save, *function.parameters().next);
  for (BlockId block : function.blocks()) {
    Instruction& exit = function.block(block).terminator();
    if (exit.opcode == Return) insert(restore, exit);
  }
}

void checkSize(const Function& function, uint64_t size) {
  if (size <= kLargestFrameInMiB << 20) return;
  throw CompileError{function.location,
                     concat("the stack frame of '", function.name(), "' exceeds the limit of ",
                            kLargestFrameInMiB, " MiB")};
}

void placeSlots(Function& function, const Needs& needs) {
  Frame& frame = function.frame;
  std::vector<Slot*> order;
  std::vector<Slot*> incoming;
  for (uint32_t i = 0; i < function.slots.size(); ++i) {
    Slot& slot = function.slots[SlotId(i)];
    if (!needs.isNamed[SlotId(i)] || SlotId(i) == needs.canary) continue;
    checkSize(function, slot.size);
    if (slot.kind == SlotKind::Incoming) {
      incoming.push_back(&slot);
      continue;
    }
    if (slot.kind == SlotKind::Spill) {
      slot.size = std::max<uint64_t>(slot.size, kSmallestSpill);
      slot.alignment = std::max(slot.alignment, kSmallestSpill);
    }
    order.push_back(&slot);
  }
  std::sort(order.begin(), order.end(), [](const Slot* a, const Slot* b) {
    return std::tuple(a->kind != SlotKind::Outgoing, a->contents, a->size, a) <
           std::tuple(b->kind != SlotKind::Outgoing, b->contents, b->size, b);
  });
  if (needs.canary) order.push_back(&function.slots[needs.canary]);

  uint64_t end = 0;
  uint32_t alignment = needs.hasCalls || frame.usesFramePointer ? frame.alignment : kEightbyte;
  for (Slot* slot : order) {
    bool isOutgoing = slot->kind == SlotKind::Outgoing;
    slot->offset = isOutgoing ? 0 : int64_t(alignUp(end, slot->alignment));
    end = slot->offset + slot->size;
    // What `alloca` returns starts where the arguments of calls end.
    if (isOutgoing) end = alignUp(end, frame.alignment);
    alignment = std::max(alignment, slot->alignment);
  }

  uint64_t pushed =
      uint64_t{kEightbyte} * (1 + frame.usesFramePointer + frame.savedRegisters.size());
  frame.size = alignUp(end + pushed, std::min(alignment, frame.alignment)) - pushed;
  frame.alignment = std::max(frame.alignment, alignment);
  checkSize(function, frame.size);
  for (Slot* slot : incoming) {
    slot->offset += int64_t(frame.size + pushed);
    checkSize(function, slot->offset + slot->size);
  }
}

void wrapWholeFunction(Function& function) {
  Builder(function, *function.parameters().next)
      .add(opcode(Prologue), Type::None, {}, {})
      .location = function.location;
  for (BlockId block : function.blocks()) addEpilogueIfLeaving(function, block);
}

}  // namespace

bool layOutFrame(Function& function, Analyses* analyses) {
  Frame& frame = function.frame;
  if (function.is(FunctionFlag::PreservesWindowsRegisters)) preserveWindowsRegisters(function);
  Needs needs = findNeeds(function);
  frame.savedRegisters = (needs.written & kCalleeSaved) - function.reservedRegisters();
  if (needsCanary(function, needs)) addCanary(function, needs);
  placeSlots(function, needs);
  function.form = Form::Framed;

  if (frame.size == 0 && frame.savedRegisters.empty() && !frame.usesFramePointer) return false;
  // A canary or a large frame needs a free register, and only at the entry is one sure to be.
  bool mayMove = analyses && !frame.usesFramePointer && frame.size < kPageSize && !needs.canary;
  if (mayMove && shrinkWrap(function, *analyses, needs.blocks, needs.makesPointers)) return true;
  wrapWholeFunction(function);
  return false;
}

}  // namespace minicc::x86
