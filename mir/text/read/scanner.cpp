#include "mir/text/read/scanner.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "mir/support/error.h"
#include "mir/support/text.h"
#include "mir/text/syntax.h"

namespace minicc::syntax {

namespace {

constexpr std::string_view kDescriptions[] = {
    "a name",   "a value such as %x", "a symbol such as @f", "a slot such as $s",  "a number",
    "a string", "punctuation",        "the end of the line", "the end of the file"};

bool isHexadecimal(std::string_view number) { return number.starts_with("0x"); }

size_t nameEnd(std::string_view text, size_t at) {
  while (at < text.size() && isNameCharacter(text[at])) ++at;
  return at;
}

size_t numberLength(std::string_view text) {
  size_t end = nameEnd(text, 0);
  bool hasSignedExponent = !isHexadecimal(text) && (text[end - 1] | ' ') == 'e' &&
                           end < text.size() && (text[end] == '+' || text[end] == '-');
  return hasSignedExponent ? nameEnd(text, end + 1) : end;
}

size_t stringEnd(std::string_view text, size_t quote, Location location) {
  for (size_t at = quote + 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  throw CompileError{location, "the string has no closing quote"};
}

/// The token at the start of `text`.
Token scanToken(std::string_view text, Location location) {
  auto token = [&](TokenKind kind, size_t length) {
    return Token{text.substr(0, length), location, kind};
  };
  char first = text[0];
  if (first == '\n') return token(TokenKind::LineEnd, 1);
  if (first == '"') return token(TokenKind::String, stringEnd(text, 0, location));
  if (text.starts_with("@\"")) return token(TokenKind::Symbol, stringEnd(text, 1, location));
  if (first == '%' || first == '@' || first == '$') {
    size_t end = nameEnd(text, 1);
    if (end == 1) throw CompileError{location, concat("expected a name after '", first, "'")};
    using enum TokenKind;
    return token(first == '%' ? Value : first == '@' ? Symbol : Slot, end);
  }
  if (text.starts_with("...")) return token(TokenKind::Punctuation, 3);
  if (text.starts_with("->")) return token(TokenKind::Punctuation, 2);
  if (isDigit(first)) return token(TokenKind::Number, numberLength(text));
  if (isNameCharacter(first)) return token(TokenKind::Word, nameEnd(text, 0));
  if (std::string_view("()[]{},:=+-*#").find(first) == std::string_view::npos) {
    throw CompileError{location, concat("stray ", quoted(text.substr(0, 1)))};
  }
  return token(TokenKind::Punctuation, 1);
}

/// Whether all of `text` is a number that fits.
template <class T, class... Base>
bool parse(std::string_view text, T& result, Base... base) {
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), result, base...);
  return error == std::errc() && end == text.data() + text.size();
}

template <class Float>
Operand floatOf(const Number& number, Type type) {
  Float magnitude = 0;
  if (!parse(number.token->text, magnitude)) {
    fail(*number.token,
         concat("'", number.token->text, "' is not a number of type ", nameOf(type)));
  }
  return Operand::ofFloat(type, number.isNegative ? -magnitude : magnitude);
}

}  // namespace

bool Number::isWhole() const {
  return isHexadecimal(token->text) || std::ranges::all_of(token->text, isDigit);
}

Operand Number::as(Type type) const {
  if (nanBits && isFloat(type)) return Operand::ofBits(type, *nanBits);
  if (type == Type::F32) return floatOf<float>(*this, type);
  if (type == Type::F64) return floatOf<double>(*this, type);
  if (!isInteger(type) && !isVector(type))
    fail(*token, concat("there are no constants of type ", nameOf(type)));

  std::string_view text = token->text;
  uint64_t magnitude = 0;
  uint64_t largest = zeroExtend(-1, type);
  bool isRead = isHexadecimal(text) ? parse(text.substr(2), magnitude, 16) : parse(text, magnitude);
  if (!isRead || magnitude > (isNegative ? largest / 2 + 1 : largest)) {
    fail(*token,
         concat("'", isNegative ? "-" : "", text, "' is not a number of type ", nameOf(type)));
  }
  return Operand::ofBits(type, isNegative ? -magnitude : magnitude);
}

void fail(const Token& token, std::string message) {
  throw CompileError{token.location, std::move(message)};
}

std::string contentsOf(const Token& token) {
  std::string_view text = token.text.substr(token.kind == TokenKind::String ? 0 : 1);
  if (!text.starts_with('"')) return std::string(text);
  std::string bytes;
  for (size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] != '\\') {
      bytes += text[at];
      continue;
    }
    constexpr std::string_view kLetters = "0ntr\"\\";
    uint8_t byte = 0;
    if (size_t letter = kLetters.find(text[++at]); letter != std::string_view::npos) {
      bytes += "\0\n\t\r\"\\"[letter];
    } else if (text[at] == 'x' && parse(text.substr(at + 1, 2), byte, 16)) {
      bytes += char(byte);
      at += 2;
    } else {
      fail(token, R"(unknown escape; there are \0, \n, \t, \r, \", \\ and \x with two digits)");
    }
  }
  return bytes;
}

Scanner::Scanner(std::string_view text, Location start) {
  auto locationAt = [&](size_t at) { return Location(start.index() + at); };
  auto isAtLineStart = [&] { return tokens_.empty() || tokens_.back().kind == TokenKind::LineEnd; };
  for (size_t at = 0; at < text.size();) {
    std::string_view rest = text.substr(at);
    if (rest[0] == ';' || rest.starts_with("//")) {
      at += std::min(rest.find('\n'), rest.size());
    } else if (std::string_view(" \t\r\f\v").find(rest[0]) != std::string_view::npos ||
               (rest[0] == '\n' && (isAtLineStart() || tokens_.back().text == ","))) {
      ++at;
    } else {
      at += tokens_.emplace_back(scanToken(rest, locationAt(at))).text.size();
    }
  }
  if (!isAtLineStart()) tokens_.push_back({"\n", locationAt(text.size()), TokenKind::LineEnd});
  tokens_.push_back({"", locationAt(text.size()), TokenKind::End});
}

bool Scanner::seesNumber() const {
  return sees(TokenKind::Number) || sees("-") || sees("inf") || sees("nan");
}

bool Scanner::accept(std::string_view text) {
  if (!sees(text)) return false;
  take();
  return true;
}

Type Scanner::acceptType() {
  Type type = typeNamed(peek().text);
  if (type != Type::None) take();
  return type;
}

void Scanner::expected(std::string_view what) const {
  const Token& found = peek();
  fail(found, concat("expected ", what, ", not ",
                     found.kind >= TokenKind::LineEnd ? concat(kDescriptions[size_t(found.kind)])
                                                      : concat("'", found.text, "'")));
}

void Scanner::expect(std::string_view text) {
  if (!accept(text)) expected(concat("'", text, "'"));
}

const Token& Scanner::expect(TokenKind kind) {
  if (!sees(kind)) expected(kDescriptions[size_t(kind)]);
  return take();
}

Type Scanner::expectType() {
  Type type = acceptType();
  if (type == Type::None && sees("ptr"))
    fail(peek(), "there is no type 'ptr'; an address is an i64");
  if (type == Type::None) expected("a type such as i32");
  return type;
}

Number Scanner::number() {
  Number result{.isNegative = accept("-")};
  result.token = sees("inf") || sees("nan") ? &take() : &expect(TokenKind::Number);
  if (result.token->text == "nan" && accept("(")) {
    result.nanBits = Number{&expect(TokenKind::Number)}.as(Type::I64).number;
    expect(")");
  }
  return result;
}

uint64_t Scanner::count(uint64_t limit, uint64_t least) {
  const Token& token = expect(TokenKind::Number);
  uint64_t result = Number{&token}.as(Type::I64).number;
  if (result < least || result > limit) {
    fail(token, concat("expected a number from ", least, " to ", limit));
  }
  return result;
}

uint32_t Scanner::alignment(uint32_t limit) {
  const Token& token = peek();
  uint32_t result = count(limit, 1);
  if (!std::has_single_bit(result)) fail(token, "an alignment must be a power of two");
  return result;
}

int64_t Scanner::offset() {
  uint64_t sum = 0;
  while ((sees("+") || sees("-")) && sees(TokenKind::Number, 1)) {
    accept("+");
    sum += integer();
  }
  return int64_t(sum);
}

}  // namespace minicc::syntax
