// The macros whose expansion is computed: __LINE__ and its kin, the __has_ queries, and _Pragma.
#include <sys/stat.h>

#include <cstdlib>
#include <ctime>

#include "frontend/lex/literals.h"
#include "frontend/preprocess/limits.h"
#include "frontend/preprocess/macros/macro_expander.h"
#include "mir/support/prefix_map.h"

namespace minicc::c {

namespace {

/// Each _Pragma keeps a little file, which takes the memory of this many tokens.
constexpr size_t kPragmaCost = 32;

struct NamedBuiltin {
  std::string_view name;
  BuiltinMacro builtin;
};

constexpr NamedBuiltin kBuiltins[] = {
    {"__FILE__", BuiltinMacro::File},
    {"__FILE_NAME__", BuiltinMacro::FileName},
    {"__BASE_FILE__", BuiltinMacro::BaseFile},
    {"__LINE__", BuiltinMacro::Line},
    {"__COUNTER__", BuiltinMacro::Counter},
    {"__INCLUDE_LEVEL__", BuiltinMacro::IncludeLevel},
    {"__DATE__", BuiltinMacro::Date},
    {"__TIME__", BuiltinMacro::Time},
    {"__TIMESTAMP__", BuiltinMacro::Timestamp},
    {"_Pragma", BuiltinMacro::Pragma},
    {"__has_include", BuiltinMacro::HasInclude},
    {"__has_include_next", BuiltinMacro::HasIncludeNext},
    {"__has_embed", BuiltinMacro::HasEmbed},
    {"__has_attribute", BuiltinMacro::HasAttribute},
    {"__has_c_attribute", BuiltinMacro::HasCAttribute},
    {"__has_builtin", BuiltinMacro::HasBuiltin},
};

/// The time as a string token. SOURCE_DATE_EPOCH fixes it, for reproducible builds.
std::string formatTime(const char* format, std::time_t now = std::time(nullptr)) {
  const char* fixed = std::getenv("SOURCE_DATE_EPOCH");
  if (fixed) now = std::strtoll(fixed, nullptr, 10);
  std::tm parts{};
  (fixed ? gmtime_r : localtime_r)(&now, &parts);
  char text[64];
  return quoteString({text, std::strftime(text, sizeof text, format, &parts)});
}

/// The date that C23 gives to a standard attribute, or 0.
int standardAttributeDate(std::string_view name) {
  if (name == "deprecated" || name == "maybe_unused") return 201904;
  if (name == "fallthrough") return 201910;
  if (name == "nodiscard") return 202003;
  if (name == "unsequenced" || name == "reproducible") return 202207;
  return name == "noreturn" || name == "_Noreturn" ? 202202 : 0;
}

}  // namespace

void MacroExpander::defineBuiltins() {
  for (auto [name, builtin] : kBuiltins) {
    Macro* macro = context_.arena.make<Macro>();
    macro->builtin = builtin;
    context_.identifiers.intern(name)->macro = macro;
  }
}

/// Like beginExpansion(). Most built-in macros turn `name` itself into their value.
bool MacroExpander::expandBuiltin(Token& name) {
  const Macro& macro = *name.identifier->macro;
  if (macro.builtin == BuiltinMacro::Poisoned) {
    // Macros that were defined before the pragma may go on using the name.
    if (!sources_.expansion(name.location)) {
      context_.diagnostics.error(name.location, concat("use of poisoned '", name.spelling(), "'"));
    }
    name.flags |= Token::kNeverExpand;
    return false;
  }
  // In an argument, a _Pragma waits until it is in its final place.
  bool isPragma = macro.builtin == BuiltinMacro::Pragma;
  if (isPragma && (argumentDepth_ != 0 || reader_.lexer().inDirective())) return false;

  if (++argumentDepth_ > kMaxArgumentDepth) {
    exceedLimit(name.location, kMaxArgumentDepth, "macro calls nested in arguments");
  }
  bool isGone = isPragma && obeyPragmaOperator(name);
  if (!isPragma) {
    std::string text = builtinText(macro.builtin, name);
    uint8_t flags = name.flags;
    name = context_.makeToken(text[0] == '"' ? TokenKind::String : TokenKind::Number, text,
                              name.location);
    name.flags = flags;
  }
  --argumentDepth_;
  return isGone;
}

std::string MacroExpander::builtinText(BuiltinMacro builtin, const Token& name) {
  std::span<const std::string> prefixMaps = context_.options.language.prefixMaps;
  switch (builtin) {
    using enum BuiltinMacro;
    case File: return quoteString(mapPrefix(sources_.position(name.location).file, prefixMaps));
    case FileName: {
      std::string_view path = sources_.position(name.location).file;
      return quoteString(path.substr(path.rfind('/') + 1));
    }
    case BaseFile: return quoteString(mapPrefix(reader_.mainFile().name, prefixMaps));
    case Line: return std::to_string(sources_.position(name.location).line);
    case Counter: return std::to_string(counter_++);
    case IncludeLevel: return std::to_string(reader_.includeDepth());
    case Date: return formatTime("%b %e %Y");
    case Time: return formatTime("%T");
    case Timestamp: {
      struct stat status = {};  // Text that no file holds is as old as can be.
      stat(std::string(reader_.currentFile().name).c_str(), &status);
      return formatTime("%a %b %e %T %Y", status.st_mtime);
    }
    default: return std::to_string(answerQuery(builtin, name));
  }
}

/// Reads the operand of a __has_ macro.
int MacroExpander::answerQuery(BuiltinMacro builtin, const Token& name) {
  auto malformed = [&] {
    context_.diagnostics.error(name.location,
                               concat(name.spelling(), " needs a name in parentheses"));
    return 0;
  };
  if (!next().is(TokenKind::LeftParen)) return malformed();
  if (builtin == BuiltinMacro::HasEmbed) return reader_.hasResource(name.location);
  if (builtin == BuiltinMacro::HasInclude || builtin == BuiltinMacro::HasIncludeNext) {
    std::optional<std::string> header = reader_.readHeaderName(name.location);
    if (!header) return 0;
    if (!next().is(TokenKind::RightParen)) return malformed();
    return reader_.hasHeader(*header, builtin == BuiltinMacro::HasIncludeNext, name.location);
  }

  Token word = next();
  Token after = next();
  std::string_view vendor;
  if (word.isName() && after.is(TokenKind::Colon) && next().is(TokenKind::Colon)) {
    vendor = withoutUnderscores(word.spelling());
    word = next();
    after = next();
  }
  if (!word.isName() || !after.is(TokenKind::RightParen)) return malformed();
  if (builtin == BuiltinMacro::HasBuiltin) {
    return abilities_.hasBuiltin && abilities_.hasBuiltin(word.spelling());
  }
  std::string_view attribute = withoutUnderscores(word.spelling());
  if (builtin == BuiltinMacro::HasCAttribute && vendor.empty()) {
    return standardAttributeDate(attribute);
  }
  return (vendor.empty() || vendor == "gnu") && abilities_.hasAttribute &&
         abilities_.hasAttribute(attribute);
}

bool MacroExpander::obeyPragmaOperator(const Token& name) {
  Token string = next().is(TokenKind::LeftParen) ? next() : Token();
  if (!string.is(TokenKind::String) || !next().is(TokenKind::RightParen)) {
    context_.diagnostics.error(name.location, "_Pragma needs a string literal in parentheses");
    return true;
  }
  std::string_view quoted = string.spelling();
  std::string text;
  for (size_t i = quoted.find('"') + 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '\\' || quoted[i + 1] == '"')) ++i;
    text += quoted[i];
  }
  charge(kPragmaCost + text.size(), name.location);
  reader_.obeyPragmaOperator(text, name.location);
  return true;
}

}  // namespace minicc::c
