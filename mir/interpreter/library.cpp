#include "mir/interpreter/library.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "mir/support/text.h"

namespace minicc::interpreter {

namespace {

constexpr uint64_t kWord = sizeof(uint64_t);
/// The value of each of these variables is its number here, plus 1 so that it is not null.
constexpr std::string_view kStreams[] = {"stdin", "stdout", "stderr"};

/// A result that suits a caller who expects an integer of any width.
Argument integer(int64_t number) { return {{uint64_t(number)}}; }
Argument real(double number) { return {{std::bit_cast<uint64_t>(number)}, Type::F64}; }
Argument single(float number) { return {{std::bit_cast<uint32_t>(number)}, Type::F32}; }

/// One call: its arguments, and the steps that several functions share.
struct Call {
  Machine& machine;
  Memory& memory;
  const Transfer& arguments;

  /// The named parameters of each of these functions are all integers, or all floats.
  uint64_t bits(size_t index, Type type) const {
    std::span<const Argument> given = arguments.inRegisters(classOf(type));
    if (index >= given.size())
      throw Failure{concat("there are too few arguments of type ", nameOf(type))};
    if (isFloat(type) ? given[index].type != type : given[index].type < type) {
      throw Failure{concat("argument ", index + 1, " is ", nameOf(given[index].type), ", not ",
                           nameOf(type))};
    }
    Scalar scalar = given[index].scalar.as(type);
    return scalar.undefined ? scalar.defined(concat("argument ", index + 1)) : scalar.bits;
  }
  uint64_t word(size_t index) const { return bits(index, Type::I64); }
  int number(size_t index) const { return int(bits(index, Type::I32)); }
  char byte(size_t index) const { return char(bits(index, Type::I8)); }
  double real(size_t index) const { return std::bit_cast<double>(bits(index, Type::F64)); }
  float single(size_t index) const {
    return std::bit_cast<float>(uint32_t(bits(index, Type::F32)));
  }
  std::string string(size_t index, uint64_t limit = UINT64_MAX) const {
    return memory.readString(word(index), limit);
  }
  std::string terminated(size_t index) const { return string(index) + '\0'; }
  FILE* stream(size_t index) const {
    FILE* const streams[] = {stdin, stdout, stderr};
    if (word(index) - 1 >= std::size(streams)) throw Failure{"the stream is not a standard one"};
    return streams[word(index) - 1];
  }

  /// The format is at `index`, and its arguments, or a `va_list` of them, follow.
  std::string formatted(size_t index) const {
    std::string pattern = string(index);
    return format(memory, pattern, machine.cursorAfter(arguments, index + 1));
  }
  std::string formattedList(size_t index) const {
    return format(memory, string(index), machine.cursorAt(word(index + 1)));
  }

  // These give the call's result.

  static Argument put(FILE* stream, std::string_view text) {
    return integer(int64_t(std::fwrite(text.data(), 1, text.size(), stream)));
  }
  Argument putInBuffer(uint64_t size, const std::string& text) const {
    if (size) memory.write(word(0), text.substr(0, size - 1) + '\0');
    return integer(int64_t(text.size()));
  }
  Argument writeAt(uint64_t offset, std::string_view bytes) const {
    memory.write(word(0) + offset, bytes);
    return {{word(0)}};
  }
  Argument found(size_t offset) const {
    return {{offset == std::string::npos ? 0 : word(0) + offset}};
  }
  Argument allocate(uint64_t size) const {
    if (size >= Memory::kLargestObject) return {};
    return {{memory.allocate(size, Storage::Heap, "memory from malloc")}};
  }
};

Argument allocateZeros(const Call& call) {
  uint64_t size = 0;
  if (__builtin_mul_overflow(call.word(0), call.word(1), &size)) return {};
  Argument block = call.allocate(size);
  if (block.scalar.bits) call.memory.fill(block.scalar.bits, {}, size);
  return block;
}

Argument release(const Call& call) {
  if (call.word(0) == 0) return {};
  call.memory.heapSize(call.word(0));
  call.memory.release(call.word(0));
  return {};
}

Argument reallocate(const Call& call) {
  uint64_t oldSize = call.word(0) ? call.memory.heapSize(call.word(0)) : 0;
  Argument block = call.allocate(call.word(1));
  if (!block.scalar.bits) return {};
  call.memory.copy(block.scalar.bits, call.word(0), std::min(oldSize, call.word(1)));
  release(call);
  return block;
}

Argument duplicate(const Call& call) {
  std::string text = call.terminated(0);
  Argument block = call.allocate(text.size());
  call.memory.write(block.scalar.bits, text);
  return block;
}

Argument move(const Call& call) {
  call.memory.move(call.word(0), call.word(1), call.word(2));
  return {{call.word(0)}};
}

Argument copy(const Call& call) {
  call.memory.copy(call.word(0), call.word(1), call.word(2));
  return {{call.word(0)}};
}

Argument fill(const Call& call) {
  call.memory.fill(call.word(0), {uint8_t(call.byte(1))}, call.word(2));
  return {{call.word(0)}};
}

/// Looks no further than the first difference, or in strings the first zero.
Argument compare(const Call& call, uint64_t limit, bool areStrings) {
  for (size_t side = 0; side < 2 && !areStrings; ++side) call.memory.probe(call.word(side), limit);
  for (uint64_t i = 0; i < limit; ++i) {
    auto a = uint8_t(call.memory.read(call.word(0) + i, 1)[0]);
    auto b = uint8_t(call.memory.read(call.word(1) + i, 1)[0]);
    if (a != b || (areStrings && a == 0)) return integer(a - b);
  }
  return integer(0);
}

Argument findByte(const Call& call) {
  for (uint64_t i = 0; i < call.word(2); ++i) {
    if (call.memory.read(call.word(0) + i, 1)[0] == call.byte(1)) return call.found(i);
  }
  return {};
}

Argument copyPadded(const Call& call) {
  call.memory.fill(call.word(0), {}, call.word(2));
  return call.writeAt(0, call.string(1, call.word(2)));
}

Argument parseInteger(const Call& call) {
  std::string text = call.string(0);
  char* end = nullptr;
  int64_t number = std::strtol(text.c_str(), &end, call.number(2));
  if (call.word(1)) call.memory.store(call.word(1), kWord, {call.word(0) + (end - text.data())});
  return integer(number);
}

Argument parseReal(const Call& call) {
  std::string text = call.string(0);
  char* end = nullptr;
  double number = std::strtod(text.c_str(), &end);
  if (call.word(1)) call.memory.store(call.word(1), kWord, {call.word(0) + (end - text.data())});
  return real(number);
}

/// A copy of one of the host's tables, which a `char` of either sign may index.
template <class Entry>
uint64_t placeTable(Memory& memory, const Entry* table) {
  constexpr int kBelowZero = 128, kEntries = kBelowZero + 256;
  uint64_t copy = memory.allocate(kEntries * sizeof(Entry), Storage::Static, "a table of ctype.h");
  memory.write(copy, {reinterpret_cast<const char*>(table - kBelowZero), kEntries * sizeof(Entry)});
  uint64_t pointer = memory.allocate(kWord, Storage::Static, "a pointer of ctype.h");
  memory.store(pointer, kWord, {copy + kBelowZero * sizeof(Entry)});
  return pointer;
}

// A merge sort, as glibc's is, so that equal elements end up in the same order.
Argument sort(const Call& call) {
  uint64_t base = call.word(0);
  uint64_t size = call.word(2);
  uint64_t total = call.word(1) * size;
  if (total == 0) return {};
  uint64_t original = call.memory.allocate(total, Storage::Stack, "an array that qsort sorts");
  call.memory.copy(original, base, total);
  std::vector<uint64_t> offsets;
  for (uint64_t offset = 0; offset < total; offset += size) offsets.push_back(offset);
  std::ranges::stable_sort(offsets, [&](uint64_t a, uint64_t b) {
    Transfer order =
        call.machine.callBack(call.word(3), Transfer::of({{{base + b}}, {{base + a}}}));
    return int32_t(order.firstInteger().as(Type::I32).defined("the order")) > 0;
  });
  for (size_t i = 0; i < offsets.size(); ++i) {
    call.memory.copy(base + i * size, original + offsets[i], size);
  }
  call.memory.release(original);
  return {};
}

Argument putCharacter(const Call& call, FILE* stream) {
  return integer(std::fputc(call.number(0), stream));
}

Argument writeItems(const Call& call) {
  Call::put(call.stream(3), call.memory.read(call.word(0), call.word(1) * call.word(2)));
  return {{call.word(2)}};
}

Argument absoluteValue(const Call& call) {
  return {{int64_t(call.word(0)) < 0 ? -call.word(0) : call.word(0)}};
}

Argument setJump(const Call& call) {
  call.memory.store(call.word(0), kWord, {call.machine.markCall()});
  return integer(0);
}

Argument longJump(const Call& call) {
  call.machine.returnToCall(call.memory.load(call.word(0), kWord).defined("the buffer"));
  return integer(call.number(1) ? call.number(1) : 1);
}

struct LibraryFunction {
  std::string_view name;
  Argument (*run)(const Call&);
};

using C = const Call&;

// clang-format off
constexpr LibraryFunction kFunctions[] = {
  {"printf",    [](C c) { return Call::put(stdout, c.formatted(0)); }},
  {"vprintf",   [](C c) { return Call::put(stdout, c.formattedList(0)); }},
  {"fprintf",   [](C c) { return Call::put(c.stream(0), c.formatted(1)); }},
  {"vfprintf",  [](C c) { return Call::put(c.stream(0), c.formattedList(1)); }},
  {"sprintf",   [](C c) { return c.putInBuffer(UINT64_MAX, c.formatted(1)); }},
  {"vsprintf",  [](C c) { return c.putInBuffer(UINT64_MAX, c.formattedList(1)); }},
  {"snprintf",  [](C c) { return c.putInBuffer(c.word(1), c.formatted(2)); }},
  {"vsnprintf", [](C c) { return c.putInBuffer(c.word(1), c.formattedList(2)); }},
  {"puts",      [](C c) { return Call::put(stdout, c.string(0) + '\n'); }},
  {"fputs",     [](C c) { return Call::put(c.stream(1), c.string(0)); }},
  {"putchar",   [](C c) { return putCharacter(c, stdout); }},
  {"putc",      [](C c) { return putCharacter(c, c.stream(1)); }},
  {"fputc",     [](C c) { return putCharacter(c, c.stream(1)); }},
  {"fwrite",    writeItems},
  {"fflush",    [](C c) { return integer(std::fflush(c.word(0) ? c.stream(0) : nullptr)); }},
  {"getc",      [](C c) { return integer(std::getc(c.stream(0))); }},
  {"fgetc",     [](C c) { return integer(std::getc(c.stream(0))); }},
  {"getchar",   [](C) { return integer(std::getchar()); }},

  {"malloc",    [](C c) { return c.allocate(c.word(0)); }},
  {"calloc",    allocateZeros},
  {"realloc",   reallocate},
  {"free",      release},

  {"memcpy",    copy},
  {"memmove",   move},
  {"memset",    fill},
  {"memchr",    findByte},
  {"memcmp",    [](C c) { return compare(c, c.word(2), false); }},
  {"strcmp",    [](C c) { return compare(c, UINT64_MAX, true); }},
  {"strncmp",   [](C c) { return compare(c, c.word(2), true); }},
  {"strlen",    [](C c) { return integer(int64_t(c.string(0).size())); }},
  {"strcpy",    [](C c) { return c.writeAt(0, c.terminated(1)); }},
  {"strncpy",   copyPadded},
  {"strcat",    [](C c) { return c.writeAt(c.string(0).size(), c.terminated(1)); }},
  {"strchr",    [](C c) { return c.found(c.terminated(0).find(c.byte(1))); }},
  {"strrchr",   [](C c) { return c.found(c.terminated(0).rfind(c.byte(1))); }},
  {"strstr",    [](C c) { return c.found(c.string(0).find(c.string(1))); }},
  {"strdup",    duplicate},
  {"strtol",    parseInteger},
  {"strtod",    parseReal},
  {"atoi",      [](C c) { return integer(std::strtol(c.string(0).c_str(), nullptr, 10)); }},
  {"atol",      [](C c) { return integer(std::strtol(c.string(0).c_str(), nullptr, 10)); }},
  {"atof",      [](C c) { return real(std::strtod(c.string(0).c_str(), nullptr)); }},
  {"tolower",   [](C c) { return integer(c.number(0) == EOF ? EOF : std::tolower(uint8_t(c.byte(0)))); }},
  {"toupper",   [](C c) { return integer(c.number(0) == EOF ? EOF : std::toupper(uint8_t(c.byte(0)))); }},

  {"abs",       [](C c) { return integer(std::abs(int64_t{c.number(0)})); }},
  {"rand",      [](C) { return integer(std::rand()); }},
  {"srand",     [](C c) { return std::srand(c.number(0)), integer(0); }},
  {"labs",      absoluteValue},
  {"llabs",     absoluteValue},
  {"sqrtf",     [](C c) { return single(std::sqrt(c.single(0))); }},
  {"fabsf",     [](C c) { return single(std::fabs(c.single(0))); }},
  {"sqrt",      [](C c) { return real(std::sqrt(c.real(0))); }},
  {"fabs",      [](C c) { return real(std::fabs(c.real(0))); }},
  {"floor",     [](C c) { return real(std::floor(c.real(0))); }},
  {"ceil",      [](C c) { return real(std::ceil(c.real(0))); }},
  {"sin",       [](C c) { return real(std::sin(c.real(0))); }},
  {"cos",       [](C c) { return real(std::cos(c.real(0))); }},
  {"exp",       [](C c) { return real(std::exp(c.real(0))); }},
  {"log",       [](C c) { return real(std::log(c.real(0))); }},
  {"pow",       [](C c) { return real(std::pow(c.real(0), c.real(1))); }},
  {"tan",       [](C c) { return real(std::tan(c.real(0))); }},
  {"atan",      [](C c) { return real(std::atan(c.real(0))); }},
  {"atan2",     [](C c) { return real(std::atan2(c.real(0), c.real(1))); }},
  {"round",     [](C c) { return real(std::round(c.real(0))); }},
  {"fmin",      [](C c) { return real(std::fmin(c.real(0), c.real(1))); }},
  {"fmax",      [](C c) { return real(std::fmax(c.real(0), c.real(1))); }},
  {"fmod",      [](C c) { return real(std::fmod(c.real(0), c.real(1))); }},

  {"qsort",     sort},
  {"setjmp",    setJump},
  {"_setjmp",   setJump},
  {"longjmp",   longJump},
  {"exit",      [](C c) -> Argument { throw Exit{c.number(0)}; }},
  {"abort",     [](C) -> Argument { throw Failure{"the program has given up"}; }},
  {"__assert_fail", [](C c) -> Argument { throw Failure{concat("'", c.string(0), "' is false")}; }},
};
// clang-format on

}  // namespace

Transfer callLibrary(Machine& machine, std::string_view name, const Transfer& arguments) {
  const auto* function = std::ranges::find(kFunctions, name, &LibraryFunction::name);
  if (function == std::end(kFunctions)) {
    throw Failure{concat("'", name, "' is not defined in this file, nor known to the interpreter")};
  }
  try {
    return Transfer::of({function->run({machine, machine.memory, arguments})});
  } catch (Failure& failure) {
    failure.message = concat("in ", name, ": ", failure.message);
    throw;
  }
}

uint64_t placeCharacterTable(Memory& memory, std::string_view function) {
  if (function == "__ctype_b_loc") return placeTable(memory, *__ctype_b_loc());
  if (function == "__ctype_tolower_loc") return placeTable(memory, *__ctype_tolower_loc());
  if (function == "__ctype_toupper_loc") return placeTable(memory, *__ctype_toupper_loc());
  return 0;
}

uint64_t placeLibraryData(Memory& memory, std::string_view name) {
  const auto* stream = std::ranges::find(kStreams, name);
  if (stream == std::end(kStreams)) return memory.allocate(0, Storage::Elsewhere, "@", name);
  uint64_t address = memory.allocate(kWord, Storage::Static, "@", name);
  memory.store(address, kWord, {uint64_t(stream - kStreams) + 1});
  return address;
}

}  // namespace minicc::interpreter
