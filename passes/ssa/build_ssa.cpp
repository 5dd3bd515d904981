// SSA construction. A front end keeps each local variable in a stack slot; this pass turns the
// slots whose addresses do not escape into values, small structures and arrays included.
//
//     store 0, [$i]                       loop:
//   loop:                                   %i = phi 0, %2
//     %1 = load [$i]              =>        %2 = add %i, 1
//     %2 = add %1, 1
//     store %2, [$i]
//
// slot_pieces.cpp cuts each slot into pieces. Each piece is a variable of the SSA updater: a store
// defines it and a load reads it. An access that is not exactly one piece is made of shifts and
// casts, so unions and structure copies work too.
//
// Keeps the control-flow graph. Two sweeps of the function, and the updater's search.

#include "passes/ssa/build_ssa.h"

#include <algorithm>
#include <optional>

#include "mir/ir/builder.h"
#include "mir/ir/forwarding.h"
#include "mir/ir/vectors.h"
#include "passes/edit/ssa_updater.h"
#include "passes/ssa/promotion_budget.h"
#include "passes/ssa/slot_pieces.h"
#include "passes/ssa/variable_tracker.h"

namespace minicc {

namespace {

/// Promoting `p` in `p = &x; *p = 1` frees `x` in turn. Deeper chains of pointers are rare.
constexpr unsigned kMostRounds = 3;

Operand bitcast(Builder& builder, Type to, Operand x) {
  if (x.type == to) return x;
  if (x.isUndef()) return Operand::undef(to);
  if (x.isImmediate()) return Operand::ofBits(to, x.number);
  return builder.convert(Opcode::Bitcast, to, x);
}

Operand bitsIn(Builder& builder, Operand x) {
  return bitcast(builder, integerOfSize(sizeOf(x.type)), x);
}

/// `x` moved up by `bytes`, or down if that is negative, as an integer of type `to`.
Operand shifted(Builder& builder, Type to, Operand x, int64_t bytes) {
  x = bitsIn(builder, x);
  if (x.isUndef()) return Operand::undef(to);
  if (x.isImmediate()) {
    uint64_t bits = x.unsignedNumber();
    return Operand::ofBits(to, bytes < 0 ? bits >> -8 * bytes : bits << 8 * bytes);
  }
  if (bytes < 0) x = builder.binary(Opcode::LShr, x, -8 * bytes);
  x = builder.resizeInteger(to, x, false);
  return bytes > 0 ? builder.binary(Opcode::Shl, x, 8 * bytes) : x;
}

/// `vector`, with a lane or a half at `offset` replaced by `part`.
Operand inserted(Builder& builder, Operand vector, Operand part, int64_t offset) {
  if (!isVector(part.type)) return insertLane(builder, vector, part, offset / sizeOf(part.type));
  Operand other = halfOf(builder, vector, offset == 0);
  return offset == 0 ? joinHalves(builder, part, other) : joinHalves(builder, other, part);
}

/// What is known of the part of a block's access that lies `offset` bytes in.
MemoryAccess partOf(MemoryAccess access, uint64_t offset) {
  access.alignmentLog2 = std::min<int>(access.alignmentLog2, std::countr_zero(offset));
  return access;
}

class Promoter {
 public:
  Promoter(Function& function, const SlotPieces& cut)
      : function_(function), cut_(cut), ssa_(function), forwarding_(function) {}

  /// Returns whether the address of a slot was kept in a promoted one.
  bool run(PassContext& context) {
    if (cut_.pieces.empty()) return false;
    addVariables(context);
    if (VariableTracker::isNeeded(function_, cut_)) tracker_.emplace(function_, cut_);
    for (Instruction* access : cut_.accesses) rewrite(*access);
    std::vector<AddedPhi> phis;
    context.count("phis inserted", ssa_.finish(tracker_ ? &phis : nullptr));
    for (Instruction* copy : placeholders_) forwarding_.replaceAndErase(*copy, copy->use(0));
    forwarding_.apply();
    if (tracker_) tracker_->finish(phis, context.analyses.reversePostOrder());
    return heldAddress_;
  }

 private:
  /// Piece i is variable i.
  void addVariables(PassContext& context) {
    uint32_t promoted = 0;
    for (uint32_t i = 0; i < cut_.ranges.size(); ++i) {
      uint32_t first = cut_.ranges[SlotId(i)].first;
      uint32_t count = cut_.ranges[SlotId(i)].count;
      std::string_view name = function_.slots[SlotId(i)].name;
      for (uint32_t k = 0; k < count; ++k) ssa_.addVariable(cut_.pieces[first + k].type, name);
      promoted += count != 0;
    }
    context.count("slots promoted", promoted);
    if (context.remarks.areOn()) remarkOnPromotions(context.remarks);
  }

  /// Each at the first access of its slot.
  void remarkOnPromotions(Remarks& remarks) const {
    IdVector<SlotId, uint8_t> isSeen(cut_.ranges.size());
    for (const Instruction* access : cut_.accesses) {
      for (const Operand& use : access->uses()) {
        if (!use.isSlot() || std::exchange(isSeen[use.slot()], true)) continue;
        uint32_t count = cut_.ranges[use.slot()].count;
        std::string_view name = function_.slots[use.slot()].name;
        if (count == 0 || name.empty()) continue;
        remarks.done(*access, use.slot(), " leaves memory",
                     count > 1 ? concat(", in ", count, " pieces") : "");
      }
    }
  }
  VariableId variableOf(const Piece& piece) const {
    return VariableId(&piece - cut_.pieces.data());
  }

  void assign(const Piece& piece, BlockId block, Operand value) {
    ssa_.define(variableOf(piece), block, value);
    if (tracker_) tracker_->noteAssignment(variableOf(piece), value);
  }

  bool isPromoted(const Operand& address) const {
    return address.isSlot() && cut_.ranges[address.slot()].count != 0;
  }
  /// The pieces that overlap `size` bytes at `address`.
  std::span<const Piece> piecesAt(const Operand& address, int64_t size) const {
    const SlotPieces::Range& range = cut_.ranges[address.slot()];
    const Piece* begin = &cut_.pieces[range.first];
    const Piece* end = begin + range.count;
    while (begin != end && begin->end() <= address.number) ++begin;
    while (begin != end && end[-1].offset >= address.number + size) --end;
    return {begin, end};
  }

  void rewrite(Instruction& access) {
    if (tracker_) tracker_->beginAccess(access);
    switch (access.opcode) {
      case Opcode::Load: return rewriteLoad(access);
      case Opcode::Store: return rewriteStore(access);
      case Opcode::SetMemory: return rewriteFill(access);
      default: return rewriteCopy(access);
    }
  }

  void rewriteLoad(Instruction& load) {
    Operand address = load.use(0);
    if (!isPromoted(address)) return;
    const Piece& piece = piecesAt(address, sizeOf(load.type)).front();
    if (piece.offset != address.number || piece.type != load.type) {
      Builder builder(function_, load);
      forwarding_.replaceAndErase(load, read(builder, load.type, address));
    } else if (Operand value = ssa_.localValue(variableOf(piece), load.block)) {
      forwarding_.replaceAndErase(load, value);
    } else {
      awaitValue(load, piece);
    }
  }

  void rewriteStore(Instruction& store) {
    Operand value = store.use(0);
    Operand address = store.use(1);
    if (!isPromoted(address)) return;
    heldAddress_ |= value.isSlot();
    if (value.isValue())
      suggestName(function_, value.value(), function_.slots[address.slot()].name);
    for (const Piece& piece : piecesAt(address, sizeOf(store.type))) {
      Operand part = value;
      if (piece.type != value.type && isVector(piece.type)) {
        Builder builder(function_, store);
        part = inserted(builder, valueOf(builder, piece), value, address.number - piece.offset);
      } else if (piece.type != value.type) {
        Builder builder(function_, store);
        Type bits = integerOfSize(sizeOf(piece.type));
        part = bitcast(builder, piece.type,
                       shifted(builder, bits, value, address.number - piece.offset));
      }
      assign(piece, store.block, part);
    }
    function_.erase(store);
  }

  void rewriteFill(Instruction& fill) {
    constexpr uint64_t kOneInEachByte = 0x0101010101010101;
    if (!isPromoted(fill.use(0))) return;
    Builder builder(function_, fill);
    Operand byte = builder.resizeInteger(Type::I64, fill.use(1), false);
    Operand pattern = byte.isImmediate()
                          ? Operand::ofBits(Type::I64, byte.unsignedNumber() * kOneInEachByte)
                          : builder.binary(Opcode::Mul, byte, kOneInEachByte);
    for (const Piece& piece : piecesAt(fill.use(0), fill.use(2).number)) {
      Operand bits = builder.resizeInteger(integerOfSize(sizeOf(piece.type)), pattern, false);
      assign(piece, fill.block,
             isVector(piece.type) ? splat(builder, piece.type, bits)
                                  : bitcast(builder, piece.type, bits));
    }
    function_.erase(fill);
  }

  /// The two sides are the same or disjoint, so the pieces can move one at a time.
  void rewriteCopy(Instruction& copy) {
    Operand to = copy.use(0);
    Operand from = copy.use(1);
    if (!isPromoted(to) && !isPromoted(from)) return;
    Builder builder(function_, copy);
    const Operand& guide = isPromoted(to) ? to : from;
    for (const Piece& piece : piecesAt(guide, copy.use(2).number)) {
      int64_t offset = piece.offset - guide.number;
      MemoryAccess access = partOf(copy.access(), offset);
      Operand value = isPromoted(from) ? read(builder, piece.type, from.at(offset))
                                       : builder.load(piece.type, from.at(offset), access);
      if (isPromoted(to)) {
        assign(piece, copy.block, value);
      } else {
        builder.store(value, to.at(offset), access);
      }
    }
    function_.erase(copy);
  }

  Operand valueOf(Builder& builder, const Piece& piece) {
    if (Operand value = ssa_.localValue(variableOf(piece), builder.block())) return value;
    Operand placeholder = builder.copy(Operand::undef(piece.type));
    awaitValue(builder.last(), piece);
    return placeholder;
  }

  /// Puts together what a load from a promoted slot would give.
  Operand read(Builder& builder, Type type, const Operand& address) {
    std::span<const Piece> pieces = piecesAt(address, sizeOf(type));
    int64_t offset = address.number - pieces[0].offset;
    if (offset == 0 && pieces[0].type == type) return valueOf(builder, pieces[0]);
    if (pieces.size() == 1 && isVector(pieces[0].type) && offset % sizeOf(type) == 0) {
      Operand vector = valueOf(builder, pieces[0]);
      auto part = unsigned(offset / sizeOf(type));
      return isVector(type) ? halfOf(builder, vector, part)
                            : extractLane(builder, type, vector, part);
    }
    if (isVector(type)) return readLanes(builder, type, address, pieces[0].type);

    Operand bits;
    auto add = [&](Operand value, int64_t start) {
      value = shifted(builder, integerOfSize(sizeOf(type)), value, start - address.number);
      bits = bits ? builder.binary(Opcode::Or, bits, value) : value;
    };
    for (const Piece& piece : pieces) {
      Operand value = valueOf(builder, piece);
      if (!isVector(piece.type)) add(value, piece.offset);
      for (int64_t start = piece.offset; isVector(piece.type) && start < piece.end(); start += 8) {
        if (start < address.number + sizeOf(type) && start + 8 > address.number)
          add(extractLane(builder, Type::I64, value, (start - piece.offset) / 8), start);
      }
    }
    return bitcast(builder, type, bits);
  }

  Operand readLanes(Builder& builder, Type type, const Operand& address, Type firstPiece) {
    Type lanes = isVector(firstPiece) ? Type::I64 : firstPiece;
    std::vector<Operand> scalars;
    for (int64_t offset = 0; offset < sizeOf(type); offset += sizeOf(lanes))
      scalars.push_back(read(builder, lanes, address.at(offset)));
    return buildVector(builder, scalars);
  }

  /// Makes `placeholder` stand for the value that the piece has on entry to its block.
  void awaitValue(Instruction& placeholder, const Piece& piece) {
    placeholder.use(0) = Operand::undef(piece.type);
    ssa_.requestOnEntry(variableOf(piece), placeholder.block, placeholder.use(0));
    placeholders_.push_back(&placeholder);
  }

  Function& function_;
  const SlotPieces& cut_;
  SsaUpdater ssa_;
  Forwarding forwarding_;
  std::optional<VariableTracker> tracker_;
  std::vector<Instruction*> placeholders_;
  bool heldAddress_ = false;
};

void remarkOnPhis(const Function& function, uint32_t firstNewValue, Remarks& remarks) {
  for (BlockId block : function.blocks()) {
    for (const Instruction& phi : function.block(block).phis()) {
      if (phi.def().id < firstNewValue) continue;
      remarks.done(phi, phi.def().value(), " gets a phi in block ", block,
                   ", where different definitions meet");
    }
  }
}

}  // namespace

void buildSsa(Function& function, PassContext& context) {
  if (function.slots.empty()) return;
  uint32_t firstNewValue = function.valueCount();
  SlotPieces cut;
  for (unsigned round = 0; round < kMostRounds; ++round) {
    cut = cutSlots(function);
    if (!cut.vectorArrays.empty() && splitVectorArrays(function, cut)) cut = cutSlots(function);
    keepWithinBudget(function, cut);
    if (!Promoter(function, cut).run(context)) break;
  }
  if (!context.remarks.areOn()) return;
  remarkOnPhis(function, firstNewValue, context.remarks);
  for (uint32_t i = 0; i < cut.ranges.size(); ++i) {
    const SlotPieces::Range& range = cut.ranges[SlotId(i)];
    std::string_view name = function.slots[SlotId(i)].name;
    if (!range.obstacle || name.empty()) continue;
    context.remarks.missed(range.location, SlotId(i), " stays in memory: ", range.obstacle);
  }
}

}  // namespace minicc
