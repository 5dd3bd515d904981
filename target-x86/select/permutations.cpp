// Lowers a permutation, which it sees as one of bytes: for each byte of the result, which of the
// bytes of two sources it takes.
//
// x86 has a dozen instructions that each do a few permutations, and nearly all of them keep to one
// half of a V256. So a permutation is first brought into that shape. Then each instruction is tried
// in turn, the cheapest first. Failing that, each source is permuted alone, and the two are
// blended.

#include <algorithm>
#include <functional>

#include "target-x86/select/vector_lowering.h"

namespace minicc::x86 {

namespace {

using G = Opcode;
using enum Type;

constexpr int kHalf = sizeOf(V128);

/// The same order in units of `size` bytes, if whole ones move.
std::optional<LaneOrder> coarsened(const LaneOrder& bytes, int size) {
  LaneOrder order(bytes.size() / size, kAnyLane);
  for (int k = 0; k < int(bytes.size()); ++k) {
    if (bytes[k] == kAnyLane) continue;
    int& unit = order[k / size];
    if (bytes[k] % size != k % size || (unit != kAnyLane && unit != bytes[k] / size))
      return std::nullopt;
    unit = bytes[k] / size;
  }
  return order;
}

/// Two bits for each of four lanes. One that may be anything stays.
Operand packed(std::span<const int> lanes) {
  int bits = 0;
  for (int k = 0; k < 4; ++k) bits |= (lanes[k] == kAnyLane ? k : lanes[k] & 3) << 2 * k;
  return Operand::ofInteger(I32, bits);
}

/// Whether each index that matters passes `test(position, index)`.
bool each(const LaneOrder& order, auto test) {
  for (int k = 0; k < int(order.size()); ++k) {
    if (order[k] != kAnyLane && !test(k, order[k])) return false;
  }
  return true;
}

class Permutation : RowBuilder {
 public:
  Permutation(Builder& builder, Type lanes, Operand a, Operand b, const LaneOrder& order)
      : RowBuilder(builder, a.type),
        size_(int(sizeOf(a.type))),
        sources_{a, b},
        isFloat_(isFloat(lanes)) {
    int laneSize = int(sizeOf(lanes));
    for (int lane : order) {
      for (int byte = 0; byte < laneSize; ++byte) {
        int index = lane * laneSize + byte;
        bool isAny = lane == kAnyLane || sources_[index / size_].isUndef();
        bytes_.push_back(isAny ? kAnyLane : a == b ? index % size_ : index);
      }
    }
    // Zeros come second, and stand in for a source that is not used.
    if (!uses(0) || (uses(1) && a.isImmediate(0))) {
      std::swap(sources_[0], sources_[1]);
      for (int& byte : bytes_) byte = byte == kAnyLane ? byte : byte ^ size_;
    }
    if (!uses(1)) sources_[1] = constant(I64, 0);
  }

  Operand run() {
    if (!uses(0)) return Operand::undef(vectorOfSize(bytes_.size()));
    if (int(bytes_.size()) > size_) return widen();
    if (each(bytes_, std::equal_to())) return resized(vectorOfSize(bytes_.size()), sources_[0]);
    if (int(bytes_.size()) < size_) return narrow();
    if (!keepsToHalves(bytes_)) return acrossHalves();
    if (Operand result = findPattern() ? byPattern() : Operand()) return result;
    return width_ == V256 && !has(Feature::Avx2) ? inHalves() : byParts();
  }

 private:
  bool uses(int source) const {
    return !each(bytes_, [&](int, int byte) { return byte / size_ != source; });
  }
  bool keepsToHalves(const LaneOrder& bytes) const {
    return each(bytes, [&](int k, int byte) { return byte % size_ / kHalf == k / kHalf; });
  }
  bool prefersFloats() const { return isFloat_ || !allows("pshufd"_op); }
  Operand again(Operand a, Operand b, const LaneOrder& bytes) {
    for (Type lanes : {F64, F32}) {
      std::optional<LaneOrder> order =
          isFloat_ ? coarsened(bytes, int(sizeOf(lanes))) : std::nullopt;
      if (order) return permute(builder_, lanes, a, b, *order);
    }
    return permute(builder_, I8, a, b, bytes);
  }
  LaneOrder halfOfOrder(int half) const {
    auto first = bytes_.begin() + ptrdiff_t{half} * kHalf;
    return {first, first + kHalf};
  }
  /// The halves of the sources that `bytes` names, each once.
  static LaneOrder halvesIn(const LaneOrder& bytes) {
    LaneOrder halves;
    for (int byte : bytes) {
      if (byte != kAnyLane && std::ranges::count(halves, byte / kHalf) == 0)
        halves.push_back(byte / kHalf);
    }
    std::ranges::sort(halves);
    return halves;
  }

  Operand inHalves() {
    Operand low = again(sources_[0], sources_[1], halfOfOrder(0));
    return joinHalves(builder_, low, again(sources_[0], sources_[1], halfOfOrder(1)));
  }

  /// From two V128 to a V256.
  Operand widen() {
    if (std::optional<LaneOrder> halves = coarsened(bytes_, kHalf)) {
      Operand low = resized(V256, sources_[std::max((*halves)[0], 0)]);
      return (*halves)[1] == kAnyLane
                 ? low
                 : native("vinsertf128"_op, {low, sources_[(*halves)[1]], number(1)});
    }
    if (uses(1) || !has(Feature::Avx2) || !coarsened(bytes_, 4)) return inHalves();
    Operand wide = resized(V256, sources_[0]);
    return again(wide, wide, bytes_);
  }

  /// From two V256 to a V128.
  Operand narrow() {
    LaneOrder halves = halvesIn(bytes_);
    if (halves.size() > 2) return blendOfSources();
    auto half = [&](int index) {
      const Operand& whole = sources_[index / 2];
      return index % 2 && whole.isValue() ? native("vextractf128"_op, {whole, number(1)})
                                          : resized(V128, whole);
    };
    LaneOrder bytes = bytes_;
    for (int& byte : bytes)
      byte = byte == kAnyLane ? byte : byte % kHalf + (byte / kHalf != halves[0]) * kHalf;
    Operand first = half(halves[0]);
    return again(first, halves.size() == 2 ? half(halves[1]) : first, bytes);
  }

  Operand acrossHalves() {
    auto [a, b] = sources_;
    if (std::optional<LaneOrder> order = coarsened(bytes_, kHalf)) {
      int low = std::max((*order)[0], 0);
      int high = std::max((*order)[1], 0);
      if (low % 2 == 0 && high % 2 == 0)
        return native("vinsertf128"_op,
                      {sources_[low / 2], resized(V128, sources_[high / 2]), number(1)});
      return native("vperm2f128"_op, {a, uses(1) ? b : a, number(low | high << 4)});
    }
    if (!has(Feature::Avx2)) return inHalves();
    if (auto order = uses(1) ? std::nullopt : coarsened(bytes_, 8))
      return native(isFloat_ ? "vpermpd"_op : "vpermq"_op, {a, packed(*order)});
    if (auto order = uses(1) ? std::nullopt : coarsened(bytes_, 4)) {
      std::vector<Operand> indices;
      for (int lane : *order) indices.push_back(number(std::max(lane, 0)));
      return native(isFloat_ ? "vpermps"_op : "vpermd"_op, {buildVector(builder_, indices), a});
    }
    // Taking every other lane is that within each half, and then exchanging the middle quarters.
    LaneOrder exchanged = bytes_;
    std::swap_ranges(&exchanged[kHalf / 2], &exchanged[kHalf], &exchanged[kHalf]);
    if (keepsToHalves(exchanged)) {
      Operand inner = again(a, b, exchanged);
      return permute(builder_, isFloat_ ? F64 : I64, inner, inner, {{0, 2, 1, 3}});
    }
    // Bring to each half the two that it draws on.
    LaneOrder needed[] = {halvesIn(halfOfOrder(0)), halvesIn(halfOfOrder(1))};
    if (needed[0].size() > 2 || needed[1].size() > 2) return blendOfSources();
    auto gather = [&](size_t rank) {
      LaneOrder bytes;
      for (const LaneOrder& halves : needed) {
        for (int k = 0; k < kHalf; ++k)
          bytes.push_back(rank < halves.size() ? halves[rank] * kHalf + k : kAnyLane);
      }
      return again(a, b, bytes);
    };
    LaneOrder bytes = bytes_;
    for (int k = 0; k < size_; ++k) {
      if (bytes[k] != kAnyLane)
        bytes[k] = bytes[k] % kHalf + k / kHalf * kHalf +
                   (bytes[k] / kHalf != needed[k / kHalf][0]) * size_;
    }
    Operand first = gather(0);
    return again(first, gather(1), bytes);
  }

  /// Whether both halves do the same. `pattern_` then says what, as if the sources were V128.
  bool findPattern() {
    pattern_.assign(kHalf, kAnyLane);
    return each(bytes_, [&](int k, int byte) {
      int index = byte % kHalf + byte / size_ * kHalf;
      int known = std::exchange(pattern_[k % kHalf], index);
      return known == kAnyLane || known == index;
    });
  }

  /// Whether an instruction that takes byte `sourceOf(k)` of `x` and `y` will do.
  bool fits(const Operand& x, const Operand& y, auto sourceOf) const {
    return each(pattern_, [&](int k, int wanted) {
      int given = sourceOf(k);
      const Operand& source = sources_[wanted / kHalf];
      return source == (given < kHalf ? x : y) &&
             (source.isImmediate(0) || wanted % kHalf == given % kHalf);
    });
  }

  /// No operand if no one instruction does it.
  Operand byPattern() {
    auto [a, b] = sources_;
    if (Operand result = uses(1) ? blendByNumber() : shuffleByNumber()) return result;
    for (auto [x, y] : {std::pair(a, b), std::pair(b, a), std::pair(a, a)}) {
      if (Operand result = unpack(x, y)) return result;
      if (Operand result = allows("psrldq"_op) ? align(x, y) : Operand()) return result;
    }
    if (std::optional<LaneOrder> words = uses(1) ? coarsened(pattern_, 4) : std::nullopt) {
      for (int first : {0, 1}) {
        if (each(*words, [&](int k, int word) { return word / 4 == (k / 2 ^ first); }))
          return native("shufps"_op, {sources_[first], sources_[1 - first], packed(*words)});
      }
      if (Operand result = shuffleTwice(*words)) return result;
    }
    return allows("pshufb"_op) && b.isImmediate(0) ? Operand() : pack();
  }

  Operand shuffleByNumber() {
    const Operand& x = sources_[0];
    if (std::optional<LaneOrder> words = coarsened(pattern_, 4))
      return prefersFloats() ? native("shufps"_op, {x, x, packed(*words)})
                             : native("pshufd"_op, {x, packed(*words)});
    std::optional<LaneOrder> shorts = coarsened(pattern_, 2);
    if (!shorts || !allows("pshuflw"_op) ||
        !each(*shorts, [](int k, int lane) { return k / 4 == lane / 4; }))
      return {};
    bool movesLow = !each(*shorts, [](int k, int lane) { return k >= 4 || lane == k; });
    bool movesHigh = !each(*shorts, [](int k, int lane) { return k < 4 || lane == k; });
    if (movesLow && movesHigh && allows("pshufb"_op)) return {};
    Operand low = movesLow ? native("pshuflw"_op, {x, packed(*shorts)}) : x;
    return movesHigh ? native("pshufhw"_op, {low, packed(std::span(*shorts).last(4))}) : low;
  }

  Operand blendByNumber() {
    if (!each(pattern_, [](int k, int byte) { return byte % kHalf == k; })) return {};
    for (auto [size, row] : {std::pair(4, "blendps"_op), std::pair(2, "pblendw"_op)}) {
      std::optional<LaneOrder> order = coarsened(pattern_, size);
      if (!order || !allows(row)) continue;
      int bits = 0;
      for (int k = 0; k < 8; ++k) bits |= int{(*order)[k % order->size()] >= kHalf / size} << k;
      return native(row, {sources_[0], sources_[1], number(bits)});
    }
    for (auto [size, row] : {std::pair(4, "movss"_op), std::pair(8, "movsd"_op)}) {
      for (int first = 0; first < 2 && width_ == V128; ++first) {
        int limit = size;
        if (fits(sources_[first], sources_[1 - first],
                 [&](int k) { return k < limit ? k + kHalf : k; }))
          return native(row, {sources_[first], sources_[1 - first]});
      }
    }
    return {};
  }

  Operand unpack(Operand x, Operand y) {
    static constexpr Opcode kRows[2][2][4] = {
        {{"punpcklbw"_op, "punpcklwd"_op, "punpckldq"_op, "punpcklqdq"_op},
         {"punpckhbw"_op, "punpckhwd"_op, "punpckhdq"_op, "punpckhqdq"_op}},
        {{"punpcklbw"_op, "punpcklwd"_op, "unpcklps"_op, "unpcklpd"_op},
         {"punpckhbw"_op, "punpckhwd"_op, "unpckhps"_op, "unpckhpd"_op}}};
    for (int high = 0; high < 2; ++high) {
      for (int log = 3; log >= 0; --log) {
        Opcode row = kRows[prefersFloats()][high][log];
        int size = 1 << log;
        auto sourceOf = [&](int k) {
          return high * kHalf / 2 + k / size / 2 * size + k % size + k / size % 2 * kHalf;
        };
        if (allows(row) && fits(x, y, sourceOf)) return native(row, {x, y});
      }
    }
    return {};
  }

  /// The last bytes of `x`, then the first of `y`.
  Operand align(Operand x, Operand y) {
    for (int count = 1; count < kHalf; ++count) {
      if (!fits(x, y, [&](int k) { return k + count; })) continue;
      bool hasZeros = x.isImmediate(0) || y.isImmediate(0);
      if (!hasZeros && allows("palignr"_op)) return native("palignr"_op, {y, x, number(count)});
      Operand low = x.isImmediate(0) ? Operand() : native("psrldq"_op, {x, number(count)});
      Operand high =
          y.isImmediate(0) && low ? Operand() : native("pslldq"_op, {y, number(kHalf - count)});
      return low && high ? lanewise(G::VectorOr, I64, low, high) : low ? low : high;
    }
    return {};
  }

  /// Two words of each source are gathered, and then put in order.
  Operand shuffleTwice(LaneOrder words) {
    LaneOrder gathered(4, kAnyLane);
    int next[] = {0, 2};
    for (int& word : words) {
      if (word == kAnyLane) continue;
      int source = word / 4;
      if (next[source] == 2 * source + 2) return {};
      gathered[next[source]] = word;
      word = next[source]++;
    }
    Operand both = native("shufps"_op, {sources_[0], sources_[1], packed(gathered)});
    return prefersFloats() ? native("shufps"_op, {both, both, packed(words)})
                           : native("pshufd"_op, {both, packed(words)});
  }

  /// Every other byte, or pair of bytes. They are first made to fit, so that none is clamped.
  Operand pack() {
    auto [a, b] = sources_;
    for (int variant = 0; variant < 4 && allows("packuswb"_op); ++variant) {
      int size = 1 + variant / 2;
      bool isOdd = variant % 2;
      auto sourceOf = [&](int k) { return (k / size * 2 + isOdd) * size + k % size; };
      auto fitted = [&](Operand x) {
        if (x.isImmediate(0)) return x;
        if (size == 1) return isOdd ? shifted(G::VectorLShr, I16, x, 8) : masked(x, I16, UINT8_MAX);
        return shifted(G::VectorAShr, I32, isOdd ? x : shifted(G::VectorShl, I32, x, 16), 16);
      };
      for (auto [x, y] : {std::pair(a, a), std::pair(a, b), std::pair(b, a)}) {
        if (!fits(x, y, sourceOf)) continue;
        Operand low = fitted(x);
        return native(size == 1 ? "packuswb"_op : "packssdw"_op, {low, x == y ? low : fitted(y)});
      }
    }
    return {};
  }

  Operand bytesOf(auto valueOf) {
    std::vector<Operand> bytes;
    for (int byte : bytes_) bytes.push_back(Operand::ofInteger(I8, valueOf(byte)));
    return buildVector(builder_, bytes);
  }

  /// The bytes that come from one source, and zeros.
  Operand shuffleBytes(int source) {
    auto indexOf = [&](int byte) {
      return byte != kAnyLane && byte / size_ == source ? byte % kHalf : -1;
    };
    return native("pshufb"_op, {sources_[source], bytesOf(indexOf)});
  }

  Operand blendOfSources() {
    int size = int(bytes_.size());
    Operand parts[2];
    LaneOrder blend(size, kAnyLane);
    for (int source = 0; source < 2; ++source) {
      LaneOrder own(size, kAnyLane);
      for (int k = 0; k < size; ++k) {
        if (bytes_[k] == kAnyLane || bytes_[k] / size_ != source) continue;
        own[k] = bytes_[k] % size_;
        blend[k] = k + source * size;
      }
      const Operand& whole = sources_[source];
      parts[source] =
          whole.isImmediate(0) ? whole.withType(vectorOfSize(size)) : again(whole, whole, own);
    }
    return again(parts[0], parts[1], blend);
  }

  Operand byParts() {
    auto [a, b] = sources_;
    if (each(bytes_, [&](int k, int byte) { return byte % size_ == k; })) {
      Operand mask = bytesOf([&](int byte) { return byte < size_ ? -1 : 0; });
      return minicc::lanewise(builder_, G::VectorSelect, I8, {mask, a, b});
    }
    if (allows("pshufb"_op) && (b.isImmediate(0) || !coarsened(bytes_, 4))) {
      Operand first = shuffleBytes(0);
      return b.isImmediate(0) ? first : lanewise(G::VectorOr, I64, first, shuffleBytes(1));
    }
    return uses(1) ? blendOfSources() : withoutShuffleOfBytes();
  }

  /// One V128, on a processor that has only SSE2.
  Operand withoutShuffleOfBytes() {
    const Operand& x = sources_[0];
    constexpr int kQuad = kHalf / 2;
    LaneOrder bytes = bytes_;
    if (coarsened(bytes_, 2)) {
      // What comes from the other half of the register is taken from a copy with halves exchanged.
      for (int k = 0; k < kHalf; ++k) {
        if (bytes[k] != kAnyLane && bytes[k] / kQuad != k / kQuad)
          bytes[k] = (bytes[k] ^ kQuad) + kHalf;
      }
      if (each(bytes_, [](int, int byte) { return byte < kQuad; }) ||
          each(bytes_, [](int, int byte) { return byte >= kQuad; })) {
        int quad = *std::ranges::max_element(bytes_) / kQuad;
        for (int k = 0; k < kHalf; ++k)
          bytes[k] = bytes_[k] == kAnyLane ? kAnyLane : bytes_[k] % kQuad + k / kQuad * kQuad;
        Operand twice = permute(builder_, I64, x, x, {{quad, quad}});
        return again(twice, twice, bytes);
      }
      return again(x, permute(builder_, I64, x, x, {{1, 0}}), bytes);
    }
    for (int& byte : bytes) byte = byte == kAnyLane ? byte : byte ^ 1;
    if (coarsened(bytes, 2)) {
      Operand up = shifted(G::VectorShl, I16, x, 8);
      Operand swapped = lanewise(G::VectorOr, I16, up, shifted(G::VectorLShr, I16, x, 8));
      return again(swapped, swapped, bytes);
    }
    std::vector<Operand> scalars;
    for (int byte : bytes_)
      scalars.push_back(byte == kAnyLane ? Operand::undef(I8) : extractLane(builder_, I8, x, byte));
    return buildVector(builder_, scalars);
  }

  int size_;  ///< Of a source, in bytes.
  std::array<Operand, 2> sources_;
  bool isFloat_;
  LaneOrder bytes_;
  LaneOrder pattern_;
};

}  // namespace

Operand lowerPermutation(Builder& builder, Type lanes, Operand a, Operand b,
                         const LaneOrder& order) {
  return Permutation(builder, lanes, a, b, order).run();
}

}  // namespace minicc::x86
