// Recognizes a word that is put together byte by byte, by tracing where each byte comes from.
//
//     p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24     =>    load.i32 [p]
//     p[0] << 8 | p[1]                               =>    bswap (load.i16 [p])
//     x << 24 | (x & 0xff00) << 8 | ...              =>    bswap x

#include <algorithm>
#include <array>

#include "passes/fold/folder.h"

namespace minicc {

namespace {

/// Enough for the eight bytes of the usual idioms, at four operations each and a chain of ors.
constexpr int kTraceSteps = 48;
/// How far before the result the loads may be. This bounds the search for stores between them.
constexpr unsigned kLoadDistance = 48;

/// Byte `index` of the value that `source` defines, or of the word at its address. Zero if null.
struct Byte {
  const Instruction* source = nullptr;
  ValueId value;
  int index = 0;
};
using Word = std::array<Byte, 8>;

class Tracer {
 public:
  explicit Tracer(const Function& function) : function_(function) {}

  std::optional<Word> trace(const Operand& x) {
    const Instruction* source = function_.definition(x);
    if (!source || --stepsLeft_ < 0) return std::nullopt;
    if (std::optional<Word> word = traceThrough(*source)) return word;
    Word whole;
    for (int i = 0; i < int(sizeOf(x.type)); ++i) whole[i] = {source, x.value(), i};
    return whole;
  }

  std::optional<Word> merge(const Instruction& source) {
    std::optional<Word> word = trace(source.use(0));
    std::optional<Word> other = word ? trace(source.use(1)) : std::nullopt;
    if (!other) return std::nullopt;
    for (size_t i = 0; i < word->size(); ++i) {
      if ((*word)[i].source && (*other)[i].source) return std::nullopt;
      if ((*other)[i].source) (*word)[i] = (*other)[i];
    }
    return word;
  }

 private:
  /// The bytes of the first operand, rearranged: result byte i is its byte `origin(i)`, or zero.
  template <class Origin>
  std::optional<Word> rearrange(const Instruction& source, Origin origin) {
    std::optional<Word> input = trace(source.use(0));
    if (!input) return std::nullopt;
    Word word;
    for (int i = 0; i < int(sizeOf(source.def().type)); ++i) {
      if (unsigned from = origin(i); from < word.size()) word[i] = (*input)[from];
    }
    return word;
  }

  std::optional<Word> traceThrough(const Instruction& source) {
    using enum Opcode;
    int size = int(sizeOf(source.type));
    switch (source.opcode) {
      case Or:
      case Add: return merge(source);
      case ZExt:
      case Trunc: return rearrange(source, [](int i) { return i; });
      case ByteSwap: return rearrange(source, [&](int i) { return size - 1 - i; });
      case And: {
        uint64_t mask = source.use(1).unsignedNumber();
        constexpr uint64_t kLowBitOfEachByte = 0x0101010101010101;
        if (!source.use(1).isImmediate() || (mask & kLowBitOfEachByte) * 0xff != mask) break;
        return rearrange(source, [&](int i) { return mask >> 8 * i & 1 ? i : -1; });
      }
      case Shl:
      case LShr:
      case RotateLeft: {
        const Operand& count = source.use(1);
        if (!count.isImmediate() || count.number % 8 ||
            count.unsignedNumber() >= bitsOf(source.type))
          break;
        int bytes = int(count.number / 8);
        return rearrange(source, [&](int i) {
          return source.opcode == LShr  ? i + bytes
                 : source.opcode == Shl ? i - bytes
                                        : (i + size - bytes) % size;
        });
      }
      default: break;
    }
    return std::nullopt;
  }

  const Function& function_;
  int stepsLeft_ = kTraceSteps;
};

/// Whether the bytes all come from ordinary loads through one pointer, with no store since.
bool areLoadedTogether(const Function& function, std::span<const Byte> bytes,
                       const Instruction& user) {
  auto baseOf = [](const Byte& byte) {
    return std::pair(byte.source->use(0).kind, byte.source->use(0).id);
  };
  for (const Byte& byte : bytes) {
    if (byte.source->opcode != Opcode::Load || byte.source->access().isOrdered() ||
        baseOf(byte) != baseOf(bytes[0])) {
      return false;
    }
  }
  size_t missing = bytes.size();
  const Instruction* at = user.previous;
  for (unsigned distance = 0; missing; ++distance, at = at->previous) {
    if (!at || distance > kLoadDistance || function.hasSideEffects(*at)) return false;
    for (const Byte& byte : bytes) missing -= byte.source == at;
  }
  return true;
}

}  // namespace

bool Folder::foldByteOrder(Instruction& instruction) {
  if (context_.options.level < 2) return false;
  std::optional<Word> word = Tracer(function_).merge(instruction);
  if (!word) return false;
  auto isZero = [](const Byte& byte) { return !byte.source; };
  auto first = std::find_if_not(word->begin(), word->end(), isZero);
  auto last = std::find_if(first, word->end(), isZero);
  std::span<const Byte> bytes(first, last);
  if (bytes.size() < 2 || !std::has_single_bit(bytes.size()) ||
      !std::all_of(last, word->end(), isZero)) {
    return false;
  }

  bool isOneValue =
      std::all_of(first, last, [&](const Byte& byte) { return byte.value == first->value; });
  if (!isOneValue && !areLoadedTogether(function_, bytes, instruction)) return false;
  auto position = [&](const Byte& byte) {
    return byte.index + (isOneValue ? 0 : byte.source->use(0).number);
  };
  int64_t step = position(bytes[1]) - position(bytes[0]);
  if (step != 1 && step != -1) return false;
  for (size_t i = 1; i < bytes.size(); ++i) {
    if (position(bytes[i]) - position(bytes[i - 1]) != step) return false;
  }

  const Byte& lowest = step > 0 ? bytes.front() : bytes.back();
  Type type = integerOfSize(bytes.size());
  Operand result;
  if (isOneValue) {
    result = Operand::ofValue(lowest.value, function_.typeOf(lowest.value));
    if (!isInteger(result.type) || lowest.index != 0) return false;
    result = resize(type, result, false);
  } else {
    result = builder_.load(type, lowest.source->use(0).at(lowest.index));
  }
  if (step < 0) result = builder_.unary(ByteSwap, result);
  context_.count("words assembled at once");
  return become(Shl, resize(instruction.type, result, false), 8 * (first - word->begin()));
}

}  // namespace minicc
