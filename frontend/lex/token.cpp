#include "frontend/lex/token.h"

#include <iterator>

namespace minicc::c {

namespace {

// In the order of TokenKind.
// clang-format off
constexpr std::string_view kSpellings[] = {
    "end of file", "end of line", "#pragma", "number", "character constant", "string literal",
    "stray character", "macro parameter", "__VA_OPT__", "placemarker",
    "(", ")", "[", "]", "{", "}",
    ".", "->", "...", ",", ";", ":", "?", "#", "##",
    "++", "--", "~", "!",
    "*", "/", "%", "+", "-", "<<", ">>", "&", "^", "|",
    "<", ">", "<=", ">=", "==", "!=", "&&", "||",
    "=", "*=", "/=", "%=", "+=", "-=", "<<=", ">>=", "&=", "^=", "|=",
    "identifier",
    "typedef", "extern", "static", "auto", "register", "constexpr", "_Thread_local", "inline",
    "_Noreturn",
    "const", "volatile", "restrict", "_Atomic", "_Alignas", "__attribute__",
    "void", "_Bool", "char", "short", "int", "long", "__int128", "float", "double", "__float128",
    "signed", "unsigned", "_Complex", "_Imaginary", "struct", "union", "enum", "typeof",
    "typeof_unqual", "__auto_type",
    "if", "else", "switch", "case", "default", "while", "do", "for", "goto", "continue", "break",
    "return", "asm", "__label__", "_Static_assert",
    "true", "false", "nullptr", "sizeof", "_Alignof", "_Generic", "__extension__", "__real__",
    "__imag__",
};
// clang-format on
static_assert(std::size(kSpellings) == static_cast<size_t>(TokenKind::KwImag) + 1);
static_assert(sizeof(Token) == 16);

}  // namespace

std::string_view spelling(TokenKind kind) { return kSpellings[static_cast<size_t>(kind)]; }

std::string_view withoutUnderscores(std::string_view name) {
  bool isWrapped = name.size() > 4 && name.starts_with("__") && name.ends_with("__");
  return isWrapped ? name.substr(2, name.size() - 4) : name;
}

int binaryPrecedence(TokenKind kind) {
  using enum TokenKind;
  // clang-format off
  switch (kind) {
    case Star: case Slash: case Percent: return 10;
    case Plus: case Minus: return 9;
    case LessLess: case GreaterGreater: return 8;
    case Less: case Greater: case LessEqual: case GreaterEqual: return 7;
    case EqualEqual: case BangEqual: return 6;
    case Amp: return 5;
    case Caret: return 4;
    case Pipe: return 3;
    case AmpAmp: return 2;
    case PipePipe: return 1;
    default: return 0;
  }
  // clang-format on
}

}  // namespace minicc::c
