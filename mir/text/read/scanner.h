// Splits MIR text into tokens, and gives the reader its small steps.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mir/ir/operand.h"
#include "mir/support/location.h"

namespace minicc::syntax {

enum class TokenKind : uint8_t {
  Word,    ///< loop, x86.add, i32
  Value,   ///< %sum
  Symbol,  ///< @main, @"any text"
  Slot,    ///< $buffer
  Number,  ///< without its sign
  String,
  Punctuation,
  LineEnd,  ///< One for any run of empty lines and comments; none after a comma.
  End,
};

struct Token {
  std::string_view text;  ///< As written, with any sigil and quotes.
  Location location;
  TokenKind kind;
};

/// A number as it was written. Its bits depend on a type that may come later.
struct Number {
  const Token* token = nullptr;
  bool isNegative = false;
  std::optional<uint64_t> nanBits = {};

  bool isWhole() const;
  /// Throws a CompileError if the number does not fit, whether as signed or as unsigned.
  Operand as(Type type) const;
};

[[noreturn]] void fail(const Token& token, std::string message);
/// The bytes of a String, or the name of a Symbol, Value or Slot.
std::string contentsOf(const Token& token);

class Scanner {
 public:
  /// `start` is the location of the first byte.
  Scanner(std::string_view text, Location start);

  std::span<const Token> tokens() const { return tokens_; }
  const Token& peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& take() {
    return tokens_[std::exchange(next_, std::min(next_ + 1, tokens_.size() - 1))];
  }

  bool sees(TokenKind kind, size_t ahead = 0) const { return peek(ahead).kind == kind; }
  bool sees(std::string_view text, size_t ahead = 0) const { return peek(ahead).text == text; }
  bool seesEnd() const { return sees(TokenKind::LineEnd) || sees(TokenKind::End); }
  bool seesNumber() const;
  bool accept(std::string_view text);
  /// Takes one of `words`, and stores its index as a member of an enum.
  template <class Enum>
  bool acceptOneOf(std::span<const std::string_view> words, Enum& choice) {
    for (size_t i = 0; i < words.size(); ++i) {
      if (words[i].empty() || !accept(words[i])) continue;
      choice = Enum(i);
      return true;
    }
    return false;
  }
  /// Type::None if no type comes next.
  Type acceptType();

  // These throw a CompileError if something else comes next.

  [[noreturn]] void expected(std::string_view what) const;
  void expect(std::string_view text);
  const Token& expect(TokenKind kind);
  Type expectType();
  Number number();
  std::string string() { return contentsOf(expect(TokenKind::String)); }
  int64_t integer() { return number().as(Type::I64).number; }
  uint64_t count(uint64_t limit, uint64_t least = 0);
  uint32_t alignment(uint32_t limit = 1 << 28);
  /// The sum of any number of `+ N` and `- N`.
  int64_t offset();

 private:
  std::vector<Token> tokens_;
  size_t next_ = 0;
};

}  // namespace minicc::syntax
