#include "passes/vector/lanes.h"

#include <algorithm>

namespace minicc {

namespace {

using enum Opcode;

Type halved(Type lanes) { return integerOfSize(sizeOf(lanes) / 2); }

Operand sharedIn(Builder& builder, const Operand& result) {
  Function& function = builder.function();
  Instruction* added = function.definition(result);
  if (!added || added != &builder.last()) return result;
  for (const Instruction* at = added->previous; at && !at->isPhi(); at = at->previous) {
    if (at->opcode == Store && added->opcode == Load)
      return at->use(1) == added->use(0) && at->type == added->type
                 ? (function.erase(*added), at->use(0))
                 : result;
    if (at->opcode == added->opcode && at->type == added->type &&
        at->condition == added->condition && at->def().type == result.type &&
        std::ranges::equal(at->uses(), added->uses())) {
      function.erase(*added);
      return at->result();
    }
  }
  return result;
}

}  // namespace

Operand LaneBuilder::shared(const Operand& result) { return sharedIn(body, result); }

Lanes LaneBuilder::constant(Type lanes, uint64_t bits) const {
  return {lanes, std::vector(partCount(lanes), splatConstant(partType(lanes), lanes, bits))};
}

Lanes LaneBuilder::splat(Builder& builder, const Operand& scalar) {
  Operand part = sharedIn(builder, minicc::splat(builder, partType(scalar.type), scalar));
  return {scalar.type, std::vector(partCount(scalar.type), part)};
}

Lanes LaneBuilder::apply(Opcode opcode, const Lanes& a, const Lanes& b) {
  Lanes result = a;
  for (size_t i = 0; i < a.parts.size(); ++i) {
    Operand& part = result.parts[i];
    if (b.parts.empty()) {
      part = emit(opcode, a.type, part.type, {part});
    } else if (opcode != VectorAdd || isFloat(a.type) || !b.parts[i].isImmediate(0)) {
      part = emit(opcode, a.type, part.type, {part, b.parts[i]});
    }
  }
  return result;
}

Lanes LaneBuilder::shift(Opcode opcode, const Lanes& x, const Operand& count) {
  return apply(opcode, x, {x.type, std::vector(x.parts.size(), count)});
}

Lanes LaneBuilder::compare(Condition condition, const Lanes& a, const Lanes& b) {
  Lanes mask{integerOfSize(sizeOf(a.type))};
  for (size_t i = 0; i < a.parts.size(); ++i)
    mask.parts.push_back(shared(compareLanes(body, condition, a.type, a.parts[i], b.parts[i])));
  return mask;
}

Lanes LaneBuilder::resizeMask(Lanes mask, Type lanes) {
  lanes = integerOfSize(sizeOf(lanes));
  // A lane is made wider by taking it twice.
  while (mask.type < lanes && widest_ == Type::V128) {
    mask = {integerOfSize(uint64_t{2} * sizeOf(mask.type)), interleave({mask, mask}).parts};
    mask.parts.resize(partCount(mask.type));
  }
  return resize(mask, lanes, true, true);
}

Lanes LaneBuilder::choose(Lanes mask, const Lanes& x, const Lanes& y) {
  mask = resizeMask(mask, x.type);
  Lanes result{x.type};
  for (size_t i = 0; i < x.parts.size(); ++i)
    result.parts.push_back(chooseParts(x.type, mask.parts[i], x.parts[i], y.parts[i]));
  return result;
}

Operand LaneBuilder::chooseParts(Type lanes, Operand mask, Operand x, Operand y) {
  if (x == y || y.isUndef()) return x;
  if (x.isUndef()) return y;
  Function& function = body.function();
  const Instruction* inversion = function.definition(mask);
  bool isInverted =
      inversion && inversion->opcode == VectorXor && inversion->use(1).isImmediate(-1);
  // `c ? y + k : y` is `y + (c ? k : 0)`, and takes fewer instructions so.
  for (auto [changed, plain] : {std::pair(x, y), std::pair(y, x)}) {
    const Instruction* change = function.definition(changed);
    if (!change || change->type != lanes || !isInteger(lanes) || change->useCount() != 2 ||
        change->use(0) != plain) {
      continue;
    }
    Opcode opcode = change->opcode;
    if (opcode != VectorAdd && opcode != VectorSub && opcode != VectorOr && opcode != VectorXor)
      continue;
    if (changed == y) {
      mask = isInverted ? inversion->use(0)
                        : emit(VectorXor, lanes, x.type, {mask, Operand::ofInteger(x.type, -1)});
    }
    if (opcode == VectorAdd && change->use(1) == splatConstant(x.type, lanes, 1))
      return emit(VectorSub, lanes, x.type, {plain, mask});
    Operand amount = emit(VectorAnd, lanes, x.type, {mask, change->use(1)});
    return emit(opcode, lanes, x.type, {plain, amount});
  }
  if (isInverted) return emit(VectorSelect, lanes, x.type, {inversion->use(0), y, x});
  return emit(VectorSelect, lanes, x.type, {mask, x, y});
}

Lanes LaneBuilder::resize(Lanes x, Type to, bool isSigned, bool fits) {
  while (x.type < to) x = widen(isSigned ? VectorSExt : VectorZExt, x);
  while (x.type > to) {
    bool packs = fits && x.type != Type::I64 && partType(x.type) == Type::V128;
    x = packs ? pack(x) : truncate(x);
  }
  return x;
}

Lanes LaneBuilder::widen(Opcode opcode, const Lanes& x) {
  Lanes result{opcode == VectorToDouble ? Type::F64 : integerOfSize(uint64_t{2} * sizeOf(x.type))};
  Type type = partType(result.type);
  int inEach = int(laneCount(type, result.type));
  int inSource = int(laneCount(x.parts[0].type, x.type));
  for (int start = 0; result.parts.size() < partCount(result.type); start += inEach) {
    Operand source = x.parts[start / inSource];
    LaneOrder order = laneSequence(laneCount(Type::V128, x.type), start % inSource);
    if (opcode == VectorZExt && type == Type::V128 && order[0] != 0) {
      for (int k = 0; k < inSource; ++k) order[k] = k % 2 ? inSource : inEach + k / 2;
      result.parts.push_back(permute(x.type, source, Operand::ofInteger(type, 0), order));
      continue;
    }
    std::fill(order.begin() + inEach, order.end(), kAnyLane);
    if (order[0] != 0 || source.type != Type::V128) source = permute(x.type, source, source, order);
    result.parts.push_back(emit(opcode, x.type, type, {source}));
  }
  return result;
}

Lanes LaneBuilder::truncate(const Lanes& x) {
  Lanes result{halved(x.type)};
  LaneOrder evens = laneSequence(laneCount(partType(result.type), result.type), 0, 2);
  for (size_t i = 0; i < x.parts.size(); i += 2) {
    const Operand& next = x.parts[std::min(i + 1, x.parts.size() - 1)];
    result.parts.push_back(permute(result.type, x.parts[i], next, evens));
  }
  return result;
}

namespace {

/// Puts V128s together in pairs, if the parts are to be V256s.
Lanes joined(LaneBuilder& builder, Type lanes, const std::vector<Operand>& halves) {
  if (builder.partType(lanes) == Type::V128) return {lanes, halves};
  Lanes result{lanes};
  for (size_t i = 0; i < halves.size(); i += 2)
    result.parts.push_back(builder.shared(joinHalves(builder.body, halves[i], halves[i + 1])));
  return result;
}

}  // namespace

Lanes LaneBuilder::pack(const Lanes& x) {
  std::vector<Operand> halves;
  for (const Operand& part : x.parts) {
    for (unsigned half = 0; half < sizeOf(part.type) / sizeOf(Type::V128); ++half)
      halves.push_back(part.type == Type::V128 ? part : shared(halfOf(body, part, half)));
  }
  std::vector<Operand> packed;
  for (size_t i = 0; i < halves.size(); i += 2) {
    const Operand& next = halves[std::min(i + 1, halves.size() - 1)];
    packed.push_back(emit(VectorPack, x.type, Type::V128, {halves[i], next}));
  }
  return joined(*this, halved(x.type), packed);
}

Lanes LaneBuilder::fromDoubles(const Lanes& x, Type to) {
  std::vector<Operand> halves;
  for (size_t i = 0; i < x.parts.size(); ++i) {
    Operand converted = emit(VectorFromDouble, to, Type::V128, {x.parts[i]});
    if (x.parts[i].type == Type::V128 && i % 2 != 0) {
      halves.back() = permute(to, halves.back(), converted, {0, 1, 4, 5});
    } else {
      halves.push_back(converted);
    }
  }
  return joined(*this, to, halves);
}

Lanes LaneBuilder::reverse(Lanes x) {
  LaneOrder order(laneCount(x.parts[0].type, x.type), kAnyLane);
  int used = int(std::min<size_t>(count_, order.size()));
  for (int k = 0; k < used; ++k) order[k] = used - 1 - k;
  std::ranges::reverse(x.parts);
  for (Operand& part : x.parts) part = permute(x.type, part, part, order);
  return x;
}

/// One part, of the lanes that `indices` name. Each permutation brings in another of the sources.
Operand LaneBuilder::gather(const Lanes& from, const LaneOrder& indices) {
  int size = int(indices.size());
  Operand result;
  LaneOrder order(size, kAnyLane);
  for (int source = 0; source < int(from.parts.size()); ++source) {
    bool isUsed = false;
    for (int k = 0; k < size; ++k) {
      if (indices[k] / size != source) continue;
      order[k] = indices[k] % size + (result ? size : 0);
      isUsed = true;
    }
    if (!isUsed) continue;
    if (!result) {
      result = from.parts[source];
      continue;
    }
    result = permute(from.type, result, from.parts[source], order);
    for (int k = 0; k < size; ++k) order[k] = order[k] == kAnyLane ? kAnyLane : k;
  }
  return order == laneSequence(size, 0) ? result : permute(from.type, result, result, order);
}

Lanes LaneBuilder::slide(const Lanes& x, const Operand& neighbour, int direction) {
  int size = int(laneCount(neighbour.type, x.type));
  // Processors shift within the halves of a V256, so each half first gets a neighbour of its own.
  int length = std::min(int(laneCount(Type::V128, x.type)), int(count_));
  LaneOrder order(size, kAnyLane);
  for (int k = 0; k < std::min(size, int(count_)); ++k) {
    bool isAtEdge = k % length == (direction > 0 ? 0 : length - 1);
    order[k] = k - direction + (isAtEdge ? size + direction * length : 0);
  }
  Lanes result{x.type};
  for (size_t i = 0; i < x.parts.size(); ++i) {
    Operand other = i - direction < x.parts.size() ? x.parts[i - direction] : neighbour;
    if (other.type == Type::V256) {
      other = direction > 0 ? permute(Type::I64, other, x.parts[i], laneSequence(4, 2))
                            : permute(Type::I64, x.parts[i], other, laneSequence(4, 2));
    }
    result.parts.push_back(permute(x.type, x.parts[i], other, order));
  }
  return result;
}

// Taking every other lane is what processors do best, so a step of four is two of those.
Lanes LaneBuilder::deinterleave(const Lanes& all, unsigned step, unsigned first) {
  if (step > 2 && step % 2 == 0)
    return deinterleave(deinterleave(all, 2, first % 2), step / 2, first / 2);
  Lanes result{all.type};
  unsigned size = laneCount(all.parts[0].type, all.type);
  for (unsigned i = 0; i < all.parts.size() / step; ++i)
    result.parts.push_back(
        gather(all, laneSequence(size, int(i * size * step + first), int(step))));
  return result;
}

Lanes LaneBuilder::interleave(const std::vector<Lanes>& members) {
  int step = int(members.size());
  if (step > 2 && step % 2 == 0) {
    std::vector<Lanes> sides[2];
    for (int i = 0; i < step; ++i) sides[i % 2].push_back(members[i]);
    Lanes evens = interleave(sides[0]);
    return interleave({evens, interleave(sides[1])});
  }
  Lanes all{members[0].type};
  for (const Lanes& member : members)
    all.parts.insert(all.parts.end(), member.parts.begin(), member.parts.end());
  int size = int(laneCount(all.parts[0].type, all.type));
  int length = size * int(members[0].parts.size());
  Lanes result{all.type};
  for (int start = 0; start < step * length; start += size) {
    LaneOrder indices = laneSequence(size, start);
    for (int& index : indices) index = index % step * length + index / step;
    result.parts.push_back(gather(all, indices));
  }
  return result;
}

}  // namespace minicc
