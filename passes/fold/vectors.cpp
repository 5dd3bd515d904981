// Rules for vectors. Most undo the taking apart and putting together that C's subscripts,
// initializers and casts leave behind.

#include "mir/interpreter/vectors.h"

#include <algorithm>

#include "mir/ir/vectors.h"
#include "passes/fold/folder.h"

namespace minicc {

namespace {

/// One byte of a vector. It has no `vector` if it may be anything.
struct ByteSource {
  Operand vector;
  int index = 0;
};

/// Where a byte of a permutation's result comes from.
ByteSource sourceOfByte(const Instruction& permutation, const LaneOrder& order, int byte) {
  int size = int(sizeOf(permutation.type));
  int width = int(sizeOf(permutation.use(0).type));
  if (order[byte / size] == kAnyLane) return {};
  int index = order[byte / size] * size + byte % size;
  const Operand& vector = permutation.use(index / width);
  return {vector.isUndef() ? Operand() : vector, index % width};
}

}  // namespace

/// Replaces the current instruction by one that the builder has just added, or by a constant.
bool Folder::replaceWithNew(Operand replacement) {
  if (const Instruction* added = function_.definition(replacement)) {
    for (const Operand& use : added->uses()) countUse(use, +1);
  }
  return replaceWith(replacement);
}

bool Folder::foldVector(Instruction& instruction) {
  if (instruction.opcode == VectorBuild) return foldBuild(instruction);
  if (evaluateLanes(instruction)) return true;
  Operand& a = instruction.uses().front();
  Operand& b = instruction.uses().back();
  if (a.isImmediate() && !b.isImmediate() && function_.has(instruction, Trait::Commutative))
    std::swap(a, b);
  bool isExact = isInteger(instruction.type);
  switch (instruction.opcode) {
    case VectorAdd:
    case VectorSub: return isExact && b.isImmediate(0) && replaceWith(a);
    case VectorOr: return b.isImmediate(0) && replaceWith(a);
    case VectorXor: return (b.isImmediate(0) && replaceWith(a)) || (a == b && replaceWith(0));
    case VectorAnd:
      return (b.isImmediate(-1) && replaceWith(a)) || (b.isImmediate(0) && replaceWith(b));
    case VectorCompare: return a == b && instruction.condition == Condition::Eq && replaceWith(-1);
    case VectorShl:
    case VectorLShr:
    case VectorAShr:
      if (Operand count = isVector(b.type) ? uniformLane(b, instruction.type) : Operand())
        return setUse(1, Operand::ofBits(Type::I32, count.unsignedNumber()));
      return b.isImmediate(0) && replaceWith(a);
    case VectorPermute: return foldPermutation(instruction);
    case VectorFirst:
    case VectorExtract: return foldExtract(instruction);
    case VectorInsert: return foldInsert(instruction);
    default: return false;
  }
}

/// The interpreter knows what each opcode does to constants.
bool Folder::evaluateLanes(Instruction& instruction) {
  if (function_.mayRaise(instruction)) return false;
  std::vector<interpreter::Vector> inputs;
  for (const Operand& use : instruction.uses()) {
    std::optional<VectorBits> bits = constantBits(function_, use);
    if (!bits) return false;
    interpreter::Vector& input = inputs.emplace_back();
    for (size_t i = 0; i < input.size(); ++i) input[i].bits = (*bits)[i];
  }
  interpreter::Vector result = computeLanes(instruction, inputs, interpreter::Nans::OfTheHost);
  VectorBits bits;
  for (size_t i = 0; i < bits.size(); ++i) bits[i] = result[i].bits;
  Type type = instruction.def().type;
  return replaceWith(isVector(type) ? vectorConstant(builder_, type, bits) : laneOf(bits, type, 0));
}

/// Constants get one form, and lanes that were taken from one or two vectors stay there.
bool Folder::foldBuild(Instruction& build) {
  if (std::optional<VectorBits> bits = constantBits(function_, build.result())) {
    bool repeats = std::ranges::count(build.uses(), build.use(0)) == build.useCount();
    // Those of a vector that is still being filled stay undefined.
    if (std::ranges::any_of(build.uses(), &Operand::isUndef) && !forMachine()) return false;
    return (build.type != Type::I64 || repeats) &&
           replaceWith(vectorConstant(builder_, build.def().type, *bits));
  }
  Operand sources[2];
  LaneOrder order;
  for (const Operand& scalar : build.uses()) {
    order.push_back(kAnyLane);
    if (scalar.isUndef()) continue;
    const Instruction* extract = match(scalar, VectorExtract);
    if (!extract) return false;
    const Operand& vector = extract->use(0);
    int side = sources[0] && sources[0] != vector;
    if (side && (sources[1] ? sources[1] != vector : sources[0].type != vector.type)) return false;
    sources[side] = vector;
    order.back() = int(extract->use(1).number) + side * int(laneCount(vector.type, build.type));
  }
  return replaceWithNew(
      permute(builder_, build.type, sources[0], sources[bool(sources[1])], order));
}

/// Removes a permutation that, alone or with those before it, leaves every byte in its place.
bool Folder::foldPermutation(Instruction& permutation) {
  LaneOrder order = orderOf(permutation);
  Type type = permutation.def().type;
  for (bool looksThrough : {false, true}) {
    Operand whole;
    bool isIdentity = true;
    for (int byte = 0; isIdentity && byte < int(sizeOf(type)); ++byte) {
      ByteSource source = sourceOfByte(permutation, order, byte);
      if (const Instruction* inner = looksThrough ? match(source.vector, VectorPermute) : nullptr)
        source = sourceOfByte(*inner, orderOf(*inner), source.index);
      if (!source.vector) continue;
      isIdentity =
          source.index == byte && source.vector.type == type && (!whole || whole == source.vector);
      whole = source.vector;
    }
    if (isIdentity) return replaceWith(whole ? whole : Operand::undef(type));
  }
  return false;
}

bool Folder::foldExtract(Instruction& extract) {
  const Operand& vector = extract.use(0);
  if (vector.isUndef()) return replaceWith(Operand::undef(extract.type));
  int64_t lane = extract.opcode == VectorFirst ? 0 : extract.use(1).number;
  const Instruction& source = sourceOf(vector);
  if (source.type != extract.type) return false;
  switch (source.opcode) {
    case VectorBuild: return replaceWith(source.use(lane));
    case VectorFrom: return lane == 0 ? replaceWith(source.use(0)) : replaceWith(0);
    case VectorInsert:
      return source.use(2).number == lane ? replaceWith(source.use(1)) : setUse(0, source.use(0));
    default: return false;
  }
}

/// A vector that is filled lane by lane is built at once.
bool Folder::foldInsert(Instruction& insert) {
  const Operand& vector = insert.use(0);
  std::vector<Operand> scalars(laneCount(vector.type, insert.type), Operand::undef(insert.type));
  const Instruction* build = match(vector, VectorBuild);
  if (build && build->type == insert.type && hasOneUse(vector)) {
    std::ranges::copy(build->uses(), scalars.begin());
  } else if (std::optional<VectorBits> bits = constantBits(function_, vector)) {
    for (unsigned k = 0; k < scalars.size(); ++k) scalars[k] = laneOf(*bits, insert.type, k);
  } else if (!vector.isUndef()) {
    return false;
  }
  scalars[insert.use(2).number] = insert.use(1);
  Operand result = function_.newValue(vector.type);
  builder_.add(VectorBuild, insert.type, std::span(&result, 1), scalars);
  return replaceWithNew(result);
}

}  // namespace minicc
