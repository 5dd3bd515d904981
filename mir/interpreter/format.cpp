// printf. Each conversion takes its argument from the interpreter's memory, and the host's snprintf
// does the rest.

#include <cstdio>

#include "mir/interpreter/arithmetic.h"
#include "mir/interpreter/library.h"
#include "mir/support/text.h"

namespace minicc::interpreter {

namespace {

constexpr std::string_view kRole = "an argument of the format";
constexpr Aggregate kLongDouble{.size = sizeOf(Type::F80), .alignment = sizeOf(Type::F80)};

class Formatter {
 public:
  Formatter(Memory& memory, std::string_view pattern, ArgumentCursor arguments)
      : memory_(memory), rest_(pattern), arguments_(arguments) {}

  std::string run() {
    std::string text;
    while (!rest_.empty()) {
      char next = take();
      text += next == '%' ? convert() : std::string(1, next);
    }
    return text;
  }

 private:
  char take() {
    if (rest_.empty()) throw Failure{"the format ends inside a conversion"};
    return std::exchange(rest_, rest_.substr(1))[0];
  }

  std::string takeAll(std::string_view characters) {
    std::string taken;
    while (!rest_.empty() && characters.find(rest_[0]) != std::string_view::npos) taken += take();
    return taken;
  }

  int64_t nextInteger(Type type) {
    return signExtend(int64_t(arguments_.next(type).defined(kRole)), type);
  }

  /// A width or a precision.
  int takeAmount() {
    if (!takeAll("*").empty()) return int(nextInteger(Type::I32));
    return int(std::strtol(takeAll("0123456789").c_str(), nullptr, 10));
  }

  std::string convert() {
    flags_ = takeAll("-+ #0");
    width_ = takeAmount();
    precision_ = takeAll(".").empty() ? -1 : takeAmount();
    std::string length = takeAll("hljztqL");
    Type type = length == "hh"   ? Type::I8
                : length == "h"  ? Type::I16
                : length.empty() ? Type::I32
                                 : Type::I64;
    char letter = take();
    auto isAmong = [&](std::string_view letters) { return letters.find(letter) != letters.npos; };

    if (letter == '%') return "%";
    if (isAmong("di")) return print(concat('l', letter), nextInteger(type));
    if (isAmong("uoxX")) return print(concat('l', letter), zeroExtend(nextInteger(type), type));
    if (isAmong("aAeEfFgG")) return convertFloat(letter, length == "L");
    if (letter == 'p') {
      uint64_t address = nextInteger(Type::I64);
      flags_ += '#';
      return address ? print("lx", address) : print("s", "(nil)");
    }
    if (letter == 'c' && length.empty()) return print("c", int(nextInteger(Type::I8)));
    if (letter == 's' && length.empty()) {
      return print("s", memory_.readString(nextInteger(Type::I64), int64_t{precision_}).c_str());
    }
    throw Failure{concat("the interpreter does not know the conversion '%", length, letter, "'")};
  }

  std::string convertFloat(char letter, bool isLong) {
    if (!isLong)
      return print({letter}, std::bit_cast<double>(arguments_.next(Type::F64).defined(kRole)));
    std::optional<long double> number =
        loadF80(memory_, arguments_.skip({.aggregate = &kLongDouble}));
    if (!number) throw Failure{concat(kRole, " depends on an undefined value")};
    return print({'L', letter}, *number);
  }

  template <class Value>
  std::string print(const std::string& conversion, Value value) const {
    std::string pattern = concat('%', flags_, "*.*", conversion);
    int size = std::snprintf(nullptr, 0, pattern.c_str(), width_, precision_, value);
    if (size < 0) throw Failure{"the text of a conversion is too long"};
    std::string text(size, '\0');
    std::snprintf(text.data(), text.size() + 1, pattern.c_str(), width_, precision_, value);
    return text;
  }

  Memory& memory_;
  std::string_view rest_;
  ArgumentCursor arguments_;
  // Of the current conversion.
  std::string flags_;
  int width_ = 0;
  int precision_ = -1;  ///< Negative for none.
};

}  // namespace

std::string format(Memory& memory, std::string_view pattern, ArgumentCursor arguments) {
  return Formatter(memory, pattern, arguments).run();
}

}  // namespace minicc::interpreter
