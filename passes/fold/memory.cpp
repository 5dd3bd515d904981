// Rules for loads, stores and calls, each taken alone.

#include <algorithm>

#include "mir/ir/vectors.h"
#include "passes/analysis/module_facts.h"
#include "passes/fold/folder.h"

namespace minicc {

namespace {

/// What a load of `type` at `offset` finds in the data, or no operand if that is part of an
/// address.
Operand contentsOf(const Symbol& data, int64_t offset, Type type) {
  uint64_t start = offset;
  uint64_t end = start + sizeOf(type);
  if (offset < 0 || end > data.size) return {};
  auto relocation = std::partition_point(
      data.relocations.begin(), data.relocations.end(),
      [&](const Relocation& each) { return each.offset + each.size <= start; });
  if (relocation != data.relocations.end() && relocation->offset < end) {
    bool isWhole =
        relocation->offset == start && relocation->size == sizeOf(type) && type == Type::I64;
    bool isPlain = !relocation->relativeTo && isSmallOffset(relocation->addend);
    return isWhole && isPlain ? Operand::ofSymbol(relocation->symbol, relocation->addend)
                              : Operand();
  }
  uint64_t bits = 0;
  for (uint64_t i = end; i-- > start;)
    bits = bits << 8 | (i < data.bytes.size() ? data.bytes[i] : 0);
  return Operand::ofBits(type, bits);
}

bool isScalarSize(int64_t size) { return size == 1 || size == 2 || size == 4 || size == 8; }

/// Whether a float is a sum of squares, or the like. It may be a NaN.
bool isNeverNegative(const Function& function, const Operand& x, unsigned depth = 4) {
  const Instruction* source = function.definition(x);
  if (!source || depth == 0) return x.isImmediate() && x.floatNumber() >= 0;
  if (source->opcode == Opcode::FAbs ||
      (source->opcode == Opcode::FMul && source->use(0) == source->use(1)))
    return true;
  return (source->opcode == Opcode::FAdd || source->opcode == Opcode::FMul) &&
         std::ranges::all_of(source->uses(), [&](const Operand& use) {
           return isNeverNegative(function, use, depth - 1);
         });
}

}  // namespace

bool Folder::foldAddresses(Instruction& instruction) {
  for (uint32_t i = 0; i < instruction.useCount(); ++i) {
    const Operand& use = instruction.use(i);
    const Instruction* sum = use.isAddress() ? matchConstant(use, PointerAdd) : nullptr;
    if (!sum) continue;
    Operand address = sum->use(0).at(sum->use(1).number).at(use.number);
    if (isSmallOffset(address.number)) return setUse(i, address);
  }
  return false;
}

const Symbol* Folder::readOnlyData(const Operand& address) const {
  const ModuleFacts* facts = context_.moduleFacts;
  bool isReadOnly = address.isSymbol() && facts && facts->isReadOnly(address.symbol());
  return isReadOnly ? &function_.module().symbol(address.symbol()) : nullptr;
}

bool Folder::foldLoad(Instruction& load) {
  const Symbol* data = readOnlyData(load.use(0));
  if (!data || load.access().isOrdered()) return false;
  if (isVector(load.type)) {
    VectorBits bits = {};
    for (unsigned i = 0; i < laneCount(load.type, Type::I64); ++i) {
      Operand word = contentsOf(*data, load.use(0).number + int64_t{8} * i, Type::I64);
      if (!word.isImmediate()) return false;
      bits[i] = word.number;
    }
    return replaceWith(vectorConstant(builder_, load.type, bits));
  }
  Operand contents = contentsOf(*data, load.use(0).number, load.type);
  // A label means nothing outside its function.
  if (!contents || (contents.isSymbol() &&
                    function_.module().symbol(contents.symbol()).kind == SymbolKind::Label)) {
    return false;
  }
  context_.count("loads of constant data");
  return replaceWith(contents);
}

/// A float that was loaded as part of an integer, as when a structure is copied, is loaded as such.
bool Folder::foldLoadedBits(Instruction& cast) {
  Operand bits = cast.use(0);
  int64_t offset = 0;
  if (const Instruction* truncation = match(bits, Trunc)) bits = truncation->use(0);
  if (const Instruction* shift = matchShift(bits, LShr);
      shift && shift->use(1).number == 32 && cast.type == Type::I32) {
    bits = shift->use(0);
    offset = 4;
  }
  Instruction* load = function_.definition(bits);
  if (!isInteger(cast.type) || !load || load->opcode != Load || load->access().isOrdered())
    return false;
  MemoryAccess access = load->access();
  access.alignmentLog2 = 0;
  countUse(load->use(0), +1);
  return replaceWith(
      Builder(function_, *load).load(cast.def().type, load->use(0).at(offset), access));
}

/// Two floats that travel as one double, as members of a structure do, stay in vector registers.
bool Folder::foldFloatPair(Instruction& cast) {
  if (!forMachine()) return false;
  if (const Instruction* half = match(cast.use(0), Trunc); half && cast.type == Type::I32) {
    const Instruction* shift = matchShift(half->use(0), LShr);
    const Instruction* pair = match((shift ? shift : half)->use(0), Bitcast);
    if (!pair || pair->type != Type::F64 || (shift && shift->use(1).number != 32)) return false;
    countUse(pair->use(0), +1);
    Operand lanes = builder_.compute(VectorFrom, Type::F64, Type::V128, {pair->use(0)});
    return replaceWithNew(extractLane(builder_, Type::F32, lanes, shift != nullptr));
  }
  auto floatIn = [&](const Operand& word) {
    const Instruction* bits = match(word, ZExt) ? match(sourceOf(word).use(0), Bitcast) : nullptr;
    return bits && bits->type == Type::F32 ? bits->use(0) : Operand();
  };
  const Instruction* word = cast.type == Type::I64 ? match(cast.use(0), Or) : nullptr;
  for (uint32_t side = 0; word && side < 2; ++side) {
    const Instruction* shift = matchShift(word->use(side), Shl);
    if (!shift || shift->use(1).number != 32) continue;
    Operand spare = Operand::undef(Type::F32);
    Operand lanes[] = {floatIn(word->use(1 - side)), floatIn(shift->use(0)), spare, spare};
    if (!lanes[0] || !lanes[1]) continue;
    for (const Operand& lane : lanes) countUse(lane, +1);
    Operand vector = buildVector(builder_, lanes);
    return replaceWithNew(builder_.compute(VectorFirst, Type::F64, Type::F64, {vector}));
  }
  return false;
}

/// The other way round: a word that was put together from two floats is stored as two halves.
bool Folder::splitStore(Instruction& store) {
  const Instruction* word = match(store.use(0), Or);
  if (!word || store.type != Type::I64) return false;
  for (uint32_t side = 0; side < 2; ++side) {
    const Instruction* shift = matchShift(word->use(side), Shl);
    const Instruction* high =
        shift && shift->use(1).number == 32 ? match(shift->use(0), ZExt) : nullptr;
    const Instruction* low = match(word->use(1 - side), ZExt);
    if (!high || !low || high->type != Type::I32 || low->type != Type::I32) continue;
    MemoryAccess access = store.access();
    access.alignmentLog2 = 0;
    for (auto [half, offset] : {std::pair(low, 0), std::pair(high, 4)}) {
      const Instruction* cast = match(half->use(0), Bitcast);
      builder_.store((cast ? cast : half)->use(0), store.use(1).at(offset), access);
    }
    function_.erase(store);
    return true;
  }
  return false;
}

bool Folder::foldStore(Instruction& store) {
  if (store.access().isOrdered()) return false;
  if (store.use(0).isUndef()) {
    function_.erase(store);
    return true;
  }
  if (forMachine() && splitStore(store)) return true;
  return forMachine() && narrowStoredValue(store);
}

/// Without the promotion to int, `*p += 1` on a byte can be one instruction.
bool Folder::narrowStoredValue(Instruction& store) {
  const Instruction* truncation = match(store.use(0), Trunc);
  if (!truncation || !hasOneUse(store.use(0)) || !hasOneUse(truncation->use(0))) return false;
  const Instruction& wide = sourceOf(truncation->use(0));
  if (!function_.has(wide, Trait::KeepsLowBits) || wide.useCount() != 2 || wide.opcode == Mul)
    return false;
  auto isExtended = [&](const Operand& x) {
    return (match(x, SExt) || match(x, ZExt)) && sourceOf(x).type == store.type;
  };
  if (!isExtended(wide.use(0)) && !isExtended(wide.use(1))) return false;
  Operand a = resize(store.type, wide.use(0), false);
  return setUse(0, make(wide.opcode, a, resize(store.type, wide.use(1), false)));
}

bool Folder::foldBlockOperation(Instruction& instruction) {
  MemoryAccess access = instruction.access();
  if (access.isOrdered()) return false;
  Operand to = instruction.use(0);
  Operand source = instruction.use(1);
  int64_t size = instruction.use(2).number;
  if (size != 0 && to != source) {
    // Scalar replacement wants to see what is copied to or from a slot, so that waits.
    bool waits = !forMachine() && (to.isSlot() || source.isSlot());
    if (!isScalarSize(size) || waits) return false;
    Type type = integerOfSize(size);
    constexpr int64_t kEachByte = 0x0101010101010101;
    Operand bits = instruction.opcode == CopyMemory
                       ? builder_.load(type, source, access)
                       : make(Mul, resize(type, source, false), kEachByte);
    builder_.store(bits, to, access);
  }
  function_.erase(instruction);
  return true;
}

bool Folder::foldCall(Instruction& call) {
  const Operand& callee = call.use(0);
  if (!context_.moduleFacts || !callee.isSymbol() || callee.number != 0) return false;
  const FunctionSummary* summary = context_.moduleFacts->summaryOf(call, function_);
  if (!summary) return foldLibraryCall(call);
  if (summary->alwaysReturns && !summary->writesMemory &&
      !call.flags.has({InstructionFlag::Pure, InstructionFlag::ReadOnly})) {
    call.flags.set(summary->readsMemory ? InstructionFlag::ReadOnly : InstructionFlag::Pure);
    context_.count("calls found to have no effect");
  }
  return false;
}

/// memcmp(a, b, n) == 0 compares the first word of each, and the last, which may overlap it.
/// strlen(s) == 0 looks at one byte.
bool Folder::foldEqualityOfBytes(Condition condition, Instruction& call) {
  constexpr uint64_t kLargestWord = sizeOf(Type::I64);
  const ModuleFacts* facts = context_.moduleFacts;
  LibraryFunction callee = facts ? facts->libraryFunctionOf(call) : LibraryFunction::None;
  if (callee == LibraryFunction::Strlen) {
    call.flags.set(InstructionFlag::ReadOnly);
    Operand first = Builder(function_, call).load(Type::I8, call.use(1));
    return compareInstead(condition, first, Operand::ofInteger(Type::I8, 0));
  }
  if (callee != LibraryFunction::Memcmp) return false;
  uint64_t size = call.use(3).isImmediate() ? call.use(3).number : 0;
  if (size == 0 || size > 2 * kLargestWord) return false;

  Type type = integerOfSize(std::min(std::bit_floor(size), kLargestWord));
  Builder builder(function_, call);
  auto differenceAt = [&](int64_t offset) {
    Operand word = builder.load(type, call.use(1).at(offset));
    return builder.binary(Xor, word, builder.load(type, call.use(2).at(offset)));
  };
  Operand difference = differenceAt(0);
  if (size != sizeOf(type))
    difference = builder.binary(Or, difference, differenceAt(int64_t(size - sizeOf(type))));
  call.flags.set(InstructionFlag::ReadOnly);
  context_.count("library calls expanded");
  return compareInstead(condition, difference, Operand::ofInteger(type, 0));
}

bool Folder::foldLibraryCall(Instruction& call) {
  LibraryFunction callee = context_.moduleFacts->libraryFunctionOf(call);
  auto finish = [&](Operand result) {
    context_.count("library calls expanded");
    if (call.defCount != 0) return replaceWith(result);
    function_.erase(call);
    return true;
  };
  // Up to `limit` bytes of read-only data, if the object has all that is asked for.
  auto constantText = [&](Operand pointer, uint64_t limit,
                          bool stopsAtZero) -> std::optional<std::string> {
    const Symbol* data = readOnlyData(pointer);
    if (!data || !data->relocations.empty()) return std::nullopt;
    std::string text;
    for (uint64_t at = pointer.number; text.size() < limit; ++at) {
      if (at >= data->size || at > data->bytes.size()) return std::nullopt;
      char byte = at < data->bytes.size() ? data->bytes[at] : 0;
      if (byte == 0 && stopsAtZero) break;
      text += byte;
    }
    return text;
  };
  switch (callee) {
    case LibraryFunction::Memcpy:
    case LibraryFunction::Memmove:
    case LibraryFunction::Memset: {
      Operand size = call.use(3);
      if (!size.isImmediate() || !isSmallOffset(size.number) || size.number < 0) return false;
      if (callee == LibraryFunction::Memset) {
        builder_.setMemory(call.use(1), resize(Type::I8, call.use(2), false), size.number);
      } else if (callee == LibraryFunction::Memcpy) {
        builder_.copyMemory(call.use(1), call.use(2), size.number);
      } else if (isScalarSize(size.number)) {
        builder_.store(builder_.load(integerOfSize(size.number), call.use(2)), call.use(1));
      } else {
        return false;
      }
      return finish(call.use(1));
    }
    case LibraryFunction::Strlen: {
      std::optional<std::string> text = constantText(call.use(1), UINT64_MAX, true);
      return text && finish(Operand::ofInteger(Type::I64, text->size()));
    }
    case LibraryFunction::Memcmp:
    case LibraryFunction::CompareBytes: {
      bool isBounded = call.useCount() > 3, stopsAtZero = callee != LibraryFunction::Memcmp;
      if (isBounded && !call.use(3).isImmediate()) return false;
      uint64_t limit = isBounded ? call.use(3).number : UINT64_MAX;
      std::optional<std::string> a = constantText(call.use(1), limit, stopsAtZero);
      std::optional<std::string> b =
          a ? constantText(call.use(2), limit, stopsAtZero) : std::nullopt;
      return b && finish(Operand::ofInteger(Type::I32, (*a > *b) - (*a < *b)));
    }
    case LibraryFunction::Abs: {
      Operand x = call.use(1);
      Operand zero = Operand::ofInteger(x.type, 0);
      return finish(builder_.select(Condition::SLt, x, zero, builder_.unary(Neg, x), x));
    }
    case LibraryFunction::Fabs: return finish(builder_.unary(FAbs, call.use(1)));
    case LibraryFunction::Sqrt:
      return isNeverNegative(function_, call.use(1)) && finish(builder_.unary(FSqrt, call.use(1)));
    default: return false;
  }
}

}  // namespace minicc
