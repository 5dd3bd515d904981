// The pragmas that change the meaning of declarations. The preprocessor has their table, and
// passes them on as tokens.
#include <algorithm>
#include <bit>

#include "frontend/lex/literals.h"
#include "frontend/parse/parser.h"
#include "frontend/sema/function_checker.h"

namespace minicc::c {

using K = TokenKind;

namespace {

constexpr uint64_t kLargestPacking = 16;

}  // namespace

/// Obeys the pragma that has just begun and any that follow it. Returns the token after them.
Token Parser::obeyPragmas() {
  Token next;
  do {
    std::vector<Token> words;
    while (next = preprocessor_.next(), !next.is(K::EndOfLine) && !next.is(K::EndOfFile)) {
      words.push_back(next);
    }
    std::string_view name = words[0].spelling();
    if (name == "pack") {
      obeyPack(std::span(words).subspan(1), words[0].location);
    } else if (name == "STDC") {
      obeyFloatPragma(words[1].spelling());
    } else if (name != "GCC") {
      obeySymbolPragma(words, words[0].location);
    } else if (words[1].spelling() == "visibility") {
      obeyVisibility(std::span(words).subspan(2), words[0].location);
    } else {
      obeyOptionsPragma(std::span(words).subspan(1));
    }
    next = preprocessor_.next();
  } while (next.is(K::Pragma));
  return next;
}

void Parser::obeyPack(std::span<const Token> words, Location location) {
  if (words.size() < 2 || !words.front().is(K::LeftParen) || !words.back().is(K::RightParen)) {
    return context_.warn("pragmas", location, "malformed '#pragma pack' is ignored");
  }
  std::string_view action = words[1].isName() ? words[1].spelling() : "";
  const Identifier* name = nullptr;
  std::optional<uint64_t> alignment;
  for (const Token& word : words.subspan(action.empty() ? 1 : 2)) {
    if (word.isName()) name = word.identifier;
    if (word.is(K::Number)) alignment = decodeNumber(word, context_.diagnostics).integer;
  }
  if (alignment && (*alignment > kLargestPacking || std::popcount(*alignment) > 1)) {
    return context_.warn("pragmas", location, "the alignment must be a small power of two");
  }
  if (action.empty()) {
    packing_ = 0;
  } else if (action == "push") {
    packingStack_.push_back({packing_, name});
  } else if (action == "pop" && !packingStack_.empty()) {
    auto pushed = std::find_if(packingStack_.rbegin(), packingStack_.rend() - 1,
                               [&](const Packing& each) { return !name || each.name == name; });
    packing_ = pushed->alignment;
    packingStack_.erase(std::next(pushed).base(), packingStack_.end());
  } else {
    return context_.warn("pragmas", location, "'#pragma pack(", action, ")' is ignored");
  }
  if (alignment) packing_ = *alignment;
}

void Parser::obeyVisibility(std::span<const Token> words, Location location) {
  std::vector<DefaultVisibility>& stack = context_.visibilityStack;
  if (words.size() == 1 && words[0].spelling() == "pop" && !stack.empty()) return stack.pop_back();
  if (words.size() == 4 && words[0].spelling() == "push") {
    if (auto visibility = findVisibility(words[2].spelling())) return stack.push_back(*visibility);
  }
  context_.warn("pragmas", location, "malformed '#pragma GCC visibility' is ignored");
}

/// `weak name`, `weak name = target` and `redefine_extname name symbol`.
void Parser::obeySymbolPragma(std::span<const Token> words, Location location) {
  bool isWeak = words[0].spelling() == "weak";
  bool hasForm = isWeak ? words.size() == 2 || (words.size() == 4 && words[2].is(K::Equal))
                        : words.size() == 3;
  if (!hasForm || !words[1].isName() || !words.back().isName()) {
    return context_.warn("pragmas", location, "malformed '#pragma ", words[0].spelling(),
                         "' is ignored");
  }
  Attributes attributes;
  if (isWeak) attributes.flags = Attributes::kWeak;
  if (words.size() > 2) (isWeak ? attributes.alias : attributes.asmName) = words.back().identifier;
  Identifier* name = words[1].identifier;
  if (name->ordinary && name->ordinary->decl->kind == DeclKind::Global) {
    mergeAttributes(context_, static_cast<Global*>(name->ordinary->decl)->attributes, attributes);
  } else if (attributes.alias) {
    // The alias is defined even if the program never declares it.
    Global* alias = context_.unit.addGlobal(name, types_.voidType(), location);
    alias->linkage = Linkage::External;
    alias->attributes = attributes;
  } else {
    mergeAttributes(context_, context_.pendingAttributes[name], attributes);
  }
}

/// `FENV_ACCESS ON` and `FP_CONTRACT OFF` hold to the end of the file, which costs only speed.
void Parser::obeyFloatPragma(std::string_view name) {
  FunctionOptions* options = context_.function ? &context_.function->definition().options : nullptr;
  if (name == "FP_CONTRACT") {
    forbidsContraction_ = true;
    if (options) options->contracts = false;
  } else {
    accessesFloatEnvironment_ = build_.hasFloatEnvironment = true;
    if (options) options->flags.set(FunctionFlag::FloatEnvironment);
  }
}

/// `optimize` and `target` give flags to the functions that are defined after them.
void Parser::obeyOptionsPragma(std::span<const Token> words) {
  std::string_view name = words[0].spelling();
  if (name == "push_options") {
    optionsStack_.push_back(pragmaAttributes_.options);
  } else if (name == "reset_options") {
    pragmaAttributes_.options = nullptr;
  } else if (name == "pop_options" && optionsStack_.empty()) {
    context_.warn("pragmas", words[0].location, "'#pragma GCC pop_options' has nothing to pop");
  } else if (name == "pop_options") {
    pragmaAttributes_.options = optionsStack_.back();
    optionsStack_.pop_back();
  }
  for (const Token& word : words) {
    if (!word.is(K::String) && !word.is(K::Number)) continue;
    std::string list = word.is(K::String) ? decodeStrings({&word, 1}, context_.diagnostics).bytes
                                          : std::string(word.spelling());
    addFlags(pragmaAttributes_, name == "target" ? "-m" : "-f", list, word.location);
  }
  if (name == "optimize") return;
  // Each feature's macro means 1, as __STDC__ does.
  FunctionOptions options = context_.language.function;
  obeyFlags(pragmaAttributes_.options, options);
  Macro* one = context_.identifiers.intern("__STDC__")->macro;
  for (const FeatureInfo& feature : featureTable())
    context_.identifiers.intern(feature.macro)->macro =
        options.features.has(feature.own) ? one : nullptr;
}

}  // namespace minicc::c
