// Selection of stores, block copies, atomics, and what moves the stack pointer.

#include <algorithm>

#include "mir/ir/forwarding.h"
#include "mir/ir/module.h"
#include "target-x86/registers.h"
#include "target-x86/select/selector.h"

namespace minicc::x86 {

namespace {

/// Above this many bytes a call to the library is smaller than moves, and about as fast.
constexpr uint64_t kLargestInlineBlock = 192;

/// Up to this many, the moves are no larger than the call.
constexpr uint64_t kLargestSmallBlock = 48;

uint64_t largestInlineBlock(const Function& function) {
  return function.is(FunctionFlag::Small) ? kLargestSmallBlock : kLargestInlineBlock;
}

constexpr Parameter kThreeIntegers[3] = {};
constexpr Signature kBlockFunction{kThreeIntegers};

/// Calls `move(type, offset)` for moves that together cover `size` bytes. They do not overlap,
/// because a load that spans two recent stores has to wait for both to reach the cache.
template <class Move>
void forEachChunk(uint64_t size, uint64_t widest, Move move) {
  for (uint64_t done = 0, width = 0; done < size; done += width) {
    width = std::min(widest, std::bit_floor(size - done));
    move(width == sizeOf(Type::V128) ? Type::V128 : integerOfSize(width), int64_t(done));
  }
}

uint64_t widestMove(const Function& function) {
  return sizeOf(function.is(FunctionFlag::GeneralRegistersOnly) ? Type::I64 : Type::V128);
}

Source displaced(Source address, int64_t offset) {
  return {address.first.at(offset), address.index};
}

}  // namespace

void Selector::selectStore(Instruction& store) {
  Operand x = store.use(0);
  // A float is stored as its bits where those are at hand.
  if (const Instruction* cast = matchSingle(x, Opcode::Bitcast)) x = cast->use(0);
  if (isVector(x.type)) return become(Store, {inRegister(x), address(store.use(1))});
  // The first lane of a vector need not leave its register.
  if (const Instruction* first =
          store.access().isOrdered() ? nullptr : match(x, Opcode::VectorFirst);
      first && first->use(0).isValue()) {
    store.type = sizeOf(x.type) == sizeOf(Type::F32) ? Type::F32 : Type::F64;
    return become(Store, {inRegister(first->use(0)).withType(store.type), address(store.use(1))});
  }
  if (x.isImmediate() || store.access().ordering == Ordering::Sequential) {
    Type bits = integerOfSize(sizeOf(x.type));
    if (x.type != bits) {
      x = x.isImmediate() ? x.withType(bits) : builder_.convert(Opcode::Bitcast, bits, x);
    }
  }
  if (store.access().ordering == Ordering::Sequential) {
    Operand old = function_.newValue(x.type).with(OperandFlag::Tied);
    insert(Exchange, x.type, {old}, {inRegister(x).with(OperandFlag::Tied), address(store.use(1))});
    return drop();
  }
  if (selectUpdate(store)) return;
  store.type = x.type;
  become(Store, {registerOrImmediate(x), address(store.use(1))});
}

/// store (add (load [a]), x), [a]
bool Selector::selectUpdate(Instruction& store) {
  const Instruction* update = function_.definition(store.use(0));
  if (!update || store.access().isOrdered() || !matchSingle(store.use(0), update->opcode)) {
    return false;
  }
  Op op = AddTo;
  switch (update->opcode) {
    case Opcode::Add:
    case Opcode::PointerAdd: break;
    case Opcode::Sub: op = SubFrom; break;
    case Opcode::And: op = AndTo; break;
    case Opcode::Or: op = OrTo; break;
    case Opcode::Xor: op = XorTo; break;
    default: return false;
  }
  for (unsigned side = 0; side < (op == SubFrom ? 1 : 2); ++side) {
    const Instruction* load = matchLoad(update->use(side));
    if (!load || load->use(0) != store.use(1)) continue;
    become(op, {registerOrImmediate(update->use(1 - side)), address(store.use(1))});
    return true;
  }
  return false;
}

void Selector::callRuntime(SymbolId symbol, Operand to, Operand source, Operand size) {
  Operand arguments[] = {builder_.pointerTo(to), source, size};
  builder_.call(kBlockFunction, Operand::ofSymbol(symbol), arguments);
  drop();
}

void Selector::selectCopyMemory(Instruction& copy) {
  if (isOnX87(copy.use(1))) {
    popX87(Type::F80, copy.use(0));
    return drop();
  }
  uint64_t size = copy.use(2).number;
  if (size > largestInlineBlock(function_)) {
    return callRuntime(function_.module().runtime(Runtime::Memcpy), copy.use(0),
                       builder_.pointerTo(copy.use(1)), copy.use(2));
  }
  Source to = address(copy.use(0));
  Source from = address(copy.use(1));
  MemoryAccess access;  // of two places, so it can say little about either
  access.isVolatile = copy.access().isVolatile;
  forEachChunk(size, widestMove(function_), [&](Type type, int64_t offset) {
    Operand chunk = function_.newValue(type);
    insert(Load, type, {chunk}, {displaced(from, offset)}).setAccess(access);
    insert(Store, type, {}, {chunk, displaced(to, offset)}).setAccess(access);
  });
  drop();
}

void Selector::selectSetMemory(Instruction& set) {
  Operand byte = set.use(1);
  uint64_t size = set.use(2).number;
  bool isZero = byte.isImmediate(0);
  if (size > largestInlineBlock(function_) / (isZero ? 1 : 2)) {
    return callRuntime(function_.module().runtime(Runtime::Memset), set.use(0),
                       builder_.resizeInteger(Type::I64, byte, false), set.use(2));
  }

  constexpr int64_t kEachByte = 0x0101010101010101;
  Operand pattern = builder_.resizeInteger(Type::I64, byte, false);
  pattern = pattern.isImmediate() ? Operand::ofBits(Type::I64, pattern.unsignedNumber() * kEachByte)
                                  : builder_.binary(Opcode::Mul, pattern, kEachByte);
  pattern = registerOrImmediate(pattern);
  Operand zeros;
  Source to = address(set.use(0));
  MemoryAccess access = set.access();
  access.alignmentLog2 = 0;
  forEachChunk(size, isZero ? widestMove(function_) : sizeOf(Type::I64),
               [&](Type type, int64_t offset) {
                 if (type == Type::V128 && !zeros)
                   insert(ZeroVector, type, {zeros = function_.newValue(type)}, {});
                 Operand chunk = type == Type::V128 ? zeros : pattern.withType(type);
                 insert(Store, type, {}, {chunk, displaced(to, offset)}).setAccess(access);
               });
  drop();
}

void Selector::selectAtomic(Instruction& atomic, Op op) {
  if (op != CompareExchange) return becomeTied(op, atomic.use(0), {address(atomic.use(1))});
  atomic.def() = atomic.def().fixedTo(kRax);
  become(op, {inRegister(atomic.use(0)).fixedTo(kRax), inRegister(atomic.use(1)),
              address(atomic.use(2))});
}

void Selector::selectAlloca(Instruction& alloca) {
  movesStackPointer_ = function_.frame.usesFramePointer = true;
  alloca.type = Type::I64;
  becomeTied(Alloca, alloca.use(0), {});
}

void Selector::selectThreadAddress(Instruction& instruction) {
  const Module& module = function_.module();
  Operand symbol = instruction.use(0);
  bool needsCall = module.isShared && !module.symbol(symbol.symbol()).isInitialExec;
  Operand start = function_.newValue(Type::I64);
  insert(needsCall ? ThreadAddressCall : ThreadAddress, Type::I64,
         {needsCall ? start.fixedTo(kRax) : start}, {Operand::ofSymbol(symbol.symbol())});
  if (symbol.number == 0) return becomeCopy(start);
  becomeCopy(builder_.binary(Opcode::PointerAdd, start, symbol.number));
}

/// A vector that has left its slot for a register needs no frame pointer to align that slot.
void Selector::relaxUnusedSlots() {
  uint32_t usual = function_.target().stackAlignment;
  if (std::ranges::none_of(function_.slots,
                           [&](const Slot& slot) { return slot.alignment > usual; }))
    return;
  IdVector<SlotId, uint8_t> isUsed(function_.slots.size());
  for (BlockId block : function_.blocks()) {
    for (const Instruction& instruction : function_.block(block).instructions()) {
      for (const Operand& use : instruction.uses()) {
        if (use.isSlot()) isUsed[use.slot()] = true;
      }
    }
  }
  for (uint32_t i = 0; i < isUsed.size(); ++i) {
    uint32_t& alignment = function_.slots[SlotId(i)].alignment;
    if (!isUsed[SlotId(i)]) alignment = std::min(alignment, usual);
  }
}

// Once the stack pointer moves, slots are found from the frame pointer, which is only as aligned as
// the caller left it. A slot that needs more gets spare room, and its address is rounded up.
void Selector::alignSlotsByHand() {
  uint32_t stackAlignment = function_.target().stackAlignment;
  IdVector<SlotId, Operand> aligned;
  std::vector<Instruction*> users;
  for (BlockId block : function_.blocks()) {
    for (Instruction& instruction : function_.block(block).instructions()) {
      for (const Operand& use : instruction.uses()) {
        if (!use.isSlot()) continue;
        const Slot& slot = function_.slots[use.slot()];
        if (slot.kind == SlotKind::Local && slot.alignment > stackAlignment) {
          users.push_back(&instruction);
        }
      }
    }
  }

  builder_.moveBefore(*function_.parameters().next);
  for (uint32_t i = 0; i < function_.slots.size(); ++i) {
    Slot& slot = function_.slots[SlotId(i)];
    Operand start;
    if (slot.kind == SlotKind::Local && slot.alignment > stackAlignment) {
      int64_t alignment = std::exchange(slot.alignment, stackAlignment);
      slot.size += alignment;
      Operand end = builder_.copy(Operand::ofSlot(SlotId(i), alignment - 1));
      start = function_.newValue(Type::I64);
      insert(And, Type::I64, {start.with(OperandFlag::Tied)},
             {end.with(OperandFlag::Tied), Operand::ofInteger(Type::I64, -alignment)});
    }
    aligned.add(start);
  }

  for (Instruction* user : users) {
    for (uint32_t i = 0; i < user->useCount(); ++i) {
      Operand& use = user->use(i);
      if (!use.isSlot() || !aligned[use.slot()]) continue;
      Operand address = aligned[use.slot()].at(use.number);
      if (use.isAddress()) {
        use = address;
        continue;
      }
      BlockId source = user->isPhi() ? function_.blockOf(*user).predecessor(i) : BlockId();
      builder_.moveBefore(source ? function_.block(source).terminator() : *user);
      use = function_.newValue(Type::I64);
      insert(Lea, Type::I64, {use}, {legalize(address, {})});
    }
  }
}

}  // namespace minicc::x86
