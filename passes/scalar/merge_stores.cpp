// Narrow stores to adjacent bytes become one, if they store constants or the parts of one value.
//
//     store i8 1, [p]                      =>    store i16 1, [p]
//     store i8 0, [p + 1]
//
//     store (trunc (lshr %x, 8)), [p]      =>    store (bswap %x), [p]
//     store (trunc %x), [p + 1]
//
// It looks at each run of stores through one pointer with no other access among them, so it needs
// no alias analysis. Runs are cut short, and the pass is linear.

#include "passes/scalar/merge_stores.h"

#include <algorithm>

#include "mir/ir/builder.h"

namespace minicc {

namespace {

constexpr size_t kLongestRun = 32;

/// A store of some bits of `source`, from `shift` up.
struct Piece {
  Instruction* store;
  size_t position;
  Operand source;
  int64_t shift = 0;

  int64_t offset() const { return store->use(1).number; }
  int64_t size() const { return sizeOf(store->type); }
};

Piece pieceOf(const Function& function, Instruction& store, size_t position) {
  Piece piece{&store, position, store.use(0)};
  while (const Instruction* step = function.definition(piece.source)) {
    bool isShift = (step->opcode == Opcode::LShr || step->opcode == Opcode::AShr) &&
                   step->use(1).isImmediate() && step->use(1).unsignedNumber() < bitsOf(step->type);
    bool resizes = step->opcode == Opcode::Trunc || step->opcode == Opcode::ZExt ||
                   step->opcode == Opcode::SExt;
    int64_t shift = piece.shift + (isShift ? step->use(1).number : 0);
    if ((!isShift && !resizes) || shift + 8 * piece.size() > bitsOf(step->use(0).type)) break;
    piece.source = step->use(0);
    piece.shift = shift;
  }
  return piece;
}

/// What one store of `type` would have to store for `pieces`, which fill it; or no operand.
Operand joinValues(std::span<const Piece> pieces, Type type, Builder& builder) {
  const Piece& first = pieces.front();
  const Piece& last = pieces.back();
  uint64_t bits = 0;
  bool areConstant = true, rise = isInteger(first.source.type), fall = rise;
  for (const Piece& each : pieces) {
    int64_t place = 8 * (each.offset() - first.offset());
    areConstant &= each.store->use(0).isImmediate();
    if (areConstant)
      bits |= each.store->use(0).withType(integerOfSize(each.size())).unsignedNumber() << place;
    bool isSame = each.source.isValue() && each.source == first.source;
    rise &= isSame && each.shift == first.shift + place;
    fall &= isSame && each.shift == first.shift - place && each.size() == 1;
  }
  // A long constant takes an instruction of its own.
  if (areConstant && (type != Type::I64 || pieces.size() > 2 || int64_t(bits) == int32_t(bits)))
    return Operand::ofBits(type, bits);
  if (!rise && !fall) return {};
  Operand value = first.source;
  if (int64_t shift = std::min(first.shift, last.shift))
    value = builder.binary(Opcode::LShr, value, shift);
  value = builder.resizeInteger(type, value, false);
  return rise ? value : builder.unary(Opcode::ByteSwap, value);
}

/// Merges the pieces at the front into `size` bytes if it can, and returns how many they were.
size_t mergeFront(Function& function, std::span<const Piece> pieces, int64_t size) {
  size_t count = 0;
  int64_t end = pieces[0].offset();
  while (count < pieces.size() && pieces[count].offset() == end && end - pieces[0].offset() < size)
    end += pieces[count++].size();
  if (count < 2 || end - pieces[0].offset() != size) return 0;
  pieces = pieces.first(count);
  Builder builder(function, *std::ranges::max(pieces, {}, &Piece::position).store);
  Operand value = joinValues(pieces, integerOfSize(size), builder);
  if (!value) return 0;
  builder.store(value, pieces[0].store->use(1));
  for (const Piece& each : pieces) function.erase(*each.store);
  return count;
}

void mergeRun(Function& function, PassContext& context, std::vector<Piece>& run) {
  std::ranges::sort(run, {}, &Piece::offset);
  for (std::span<const Piece> rest = run; rest.size() > 1;) {
    Location location = rest[0].store->location;
    size_t count = 0;
    for (int64_t size = sizeOf(Type::I64); size > 1 && count == 0; size /= 2)
      count = mergeFront(function, rest, size);
    if (count != 0) {
      context.remarks.done(location, count, " stores merged into one");
      context.count("stores merged", count);
    }
    rest = rest.subspan(std::max<size_t>(count, 1));
  }
  run.clear();
}

/// Whether the store goes through the run's pointer, to bytes that the run has not written.
bool extends(const std::vector<Piece>& run, const Piece& next) {
  return run.size() < kLongestRun &&
         std::ranges::all_of(
             run,
             [&](const Piece& each) {
               return each.store->use(1).at(next.offset() - each.offset()) == next.store->use(1) &&
                      (each.offset() + each.size() <= next.offset() ||
                       next.offset() + next.size() <= each.offset());
             });
}

}  // namespace

void mergeStores(Function& function, PassContext& context) {
  std::vector<Piece> run;
  for (BlockId block : function.blocks()) {
    for (Instruction& each : function.block(block).instructions()) {
      if (each.opcode == Opcode::Store && !each.access().isOrdered()) {
        Piece piece = pieceOf(function, each, 0);
        if (!extends(run, piece)) mergeRun(function, context, run);
        piece.position = run.size();
        run.push_back(piece);
      } else if (!run.empty() && (function.readsMemory(each) || function.hasSideEffects(each))) {
        mergeRun(function, context, run);
      }
    }
    mergeRun(function, context, run);
  }
}

}  // namespace minicc
