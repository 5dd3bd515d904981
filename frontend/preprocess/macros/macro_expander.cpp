// Macro expansion (C17 6.10.3), with a stack of contexts.
//
// To expand a macro is to push its replacement as a context, from which the next tokens are read:
// that is the standard's "rescanning". A macro without parameters or ## is read straight from its
// definition, with no copy.
//
//     #define f(x) x + g         file:  f(1) (2);
//     #define g(y) f(y)                     ^ resumes here
//                                context of f:  1 + g
//
// A macro is off while its context is on the stack. Its name, met then, is marked kNeverExpand for
// good. A context is popped only by reading past its end, so above `g` finds its "(" in the file,
// and `f` is on again by the time that g's body names it.
//
// An argument is expanded on its own before it is substituted, by pushing it as a context whose
// end cannot be passed. That is the only recursion.
#include "frontend/preprocess/macros/macro_expander.h"

#include <algorithm>

#include "frontend/preprocess/limits.h"

namespace minicc::c {

namespace {

constexpr uint8_t kSpacing = Token::kStartsLine | Token::kAfterSpace;

}  // namespace

MacroExpander::MacroExpander(LexerContext& context, SourceManager& sources, MacroParser& macros,
                             FileReader& reader, Abilities abilities)
    : reader_(reader),
      context_(context),
      sources_(sources),
      macros_(macros),
      abilities_(abilities) {
  defineBuiltins();
}

/// Expands from the macro name `token` on, up to the first token that stays.
Token MacroExpander::expandFrom(Token token) {
  while (isMacroName(token) && beginExpansion(token)) {
    uint8_t spacing = token.flags & kSpacing;
    token = nextUnexpanded();
    token.flags |= spacing;
  }
  return token;
}

/// Pushes the replacement of `name`. False if there is none, and `name` is the token to deliver.
bool MacroExpander::beginExpansion(Token& name) {
  Macro& macro = *name.identifier->macro;
  if (macro.isExpanding) name.flags |= Token::kNeverExpand;
  if (name.has(Token::kNeverExpand)) return false;
  if (readsFromFile()) expansionSize_ = 0;
  if (macro.builtin != BuiltinMacro::None) return expandBuiltin(name);
  if (macro.isFunctionLike && !nextIsLeftParen()) return false;

  macros_.ensureBody(macro);
  Location location = sources_.addExpansion(name.location, macro.location);
  if (!macro.isFunctionLike && !macro.pastes) {
    charge(macro.body.size(), name.location);
    pushContext({macro.body.data(), macro.body.data() + macro.body.size(), &macro, location});
    return true;
  }

  Call call{macro, location, arguments_.size(), takeBuffer(), takeBuffer()};
  bool isValid = !macro.isFunctionLike || collectArguments(name, call);
  if (isValid) {
    Tokens result = takeBuffer();
    uint8_t lastSpace = substitute(call, macro.body, result);
    if (macro.pastes) lastSpace |= pasteAll(result, 0, location);
    pushBuffer(std::move(result), &macro);
    top_.lastSpace = lastSpace;
  }
  arguments_.resize(call.firstArgument);
  recycle(std::move(call.expanded));
  recycle(std::move(call.raw));
  return isValid;
}

// Arguments

bool MacroExpander::nextIsLeftParen() {
  const Context* context = &top_;
  for (size_t below = suspended_.size(); context->next == context->end;
       context = &suspended_[--below]) {
    if (below == 0) return reader_.lexer().peek() == '(';
    if (context->isArgument) return false;
  }
  return context->next->is(TokenKind::LeftParen);
}

/// Reads from "(" to the matching ")".
bool MacroExpander::collectArguments(const Token& name, Call& call) {
  nextUnexpanded();
  uint32_t begin = 0;
  auto endArgument = [&] {
    auto end = static_cast<uint32_t>(call.raw.size());
    arguments_.push_back({{std::exchange(begin, end), end}, std::nullopt});
  };
  auto inVariadicPart = [&] {
    size_t index = arguments_.size() - call.firstArgument;
    return call.macro.isVariadic && index + 1 == call.macro.parameters.size();
  };

  Token token;
  for (size_t depth = 0;;) {
    token = nextUnexpanded();
    if (token.isName()) {
      const Macro* macro = token.identifier->macro;
      if (macro && macro->isExpanding) token.flags |= Token::kNeverExpand;
    } else if (token.is(TokenKind::LeftParen)) {
      ++depth;
    } else if (token.is(TokenKind::RightParen)) {
      if (depth-- == 0) break;
    } else if (token.is(TokenKind::Comma) && depth == 0 && !inVariadicPart()) {
      endArgument();
      continue;
    } else if (token.is(TokenKind::EndOfFile) ||
               (token.is(TokenKind::EndOfLine) && reader_.lexer().inDirective())) {
      context_.diagnostics.error(
          name.location, concat("unterminated argument list of macro '", name.spelling(), "'"));
      return false;
    }
    token.flags &= ~Token::kStartsLine;
    call.raw.push_back(token);
  }
  endArgument();
  charge(call.raw.size(), name.location);
  return checkArgumentCount(name, call, token.location);
}

bool MacroExpander::checkArgumentCount(const Token& name, Call& call, Location closing) {
  const Macro& macro = call.macro;
  size_t wanted = macro.parameters.size();
  size_t given = arguments_.size() - call.firstArgument;
  if (given == 1 && call.raw.empty()) {
    // f() passes one empty argument, or none.
    if (wanted == 0) return true;
    call.omitsVariadic = wanted == 1 && context_.options.language.gnu;
  }
  if (macro.isVariadic && given + 1 == wanted) {
    call.omitsVariadic = true;
    arguments_.emplace_back();
    return true;
  }
  if (given == wanted) return true;
  size_t required = wanted - macro.isVariadic;
  context_.diagnostics.error(
      closing,
      concat("macro '", name.spelling(), "' takes ", macro.isVariadic ? "at least " : "", required,
             required == 1 ? " argument" : " arguments", ", but is given ", given));
  context_.diagnostics.note(macro.location, "it is defined here");
  return false;
}

std::span<const Token> MacroExpander::rawArgument(const Call& call, size_t index) const {
  Range range = arguments_[call.firstArgument + index].raw;
  return {call.raw.data() + range.begin, range.end - range.begin};
}

/// Valid until the next argument of `call` is expanded.
std::span<const Token> MacroExpander::expandedArgument(Call& call, size_t index) {
  std::optional<Range> range = arguments_[call.firstArgument + index].expanded;
  if (!range) {
    std::span<const Token> raw = rawArgument(call, index);
    if (std::none_of(raw.begin(), raw.end(), isMacroName)) return raw;
    if (++argumentDepth_ > kMaxArgumentDepth) {
      exceedLimit(call.location, kMaxArgumentDepth, "macro calls nested in arguments");
    }
    auto begin = static_cast<uint32_t>(call.expanded.size());
    pushContext({raw.data(), raw.data() + raw.size(), nullptr, {}, true});
    for (Token token; token = next(), !token.is(TokenKind::EndOfFile);) {
      call.expanded.push_back(token);
    }
    popContext();
    --argumentDepth_;
    range = Range{begin, static_cast<uint32_t>(call.expanded.size())};
    arguments_[call.firstArgument + index].expanded = range;
  }
  return {call.expanded.data() + range->begin, range->end - range->begin};
}

// Contexts

Token MacroExpander::nextAfterContext() {
  uint8_t space = 0;
  while (top_.next == top_.end && !readsFromFile()) {
    if (top_.isArgument) return {};
    space |= top_.lastSpace;
    popContext();
  }
  Token token = nextUnexpanded();
  token.flags |= space;
  return token;
}

void MacroExpander::pushContext(const Context& context) {
  suspended_.push_back(std::exchange(top_, context));
  if (context.macro) context.macro->isExpanding = true;
}

void MacroExpander::pushBuffer(Tokens tokens, Macro* macro) {
  pushContext({tokens.data(), tokens.data() + tokens.size(), macro, {}, false, true});
  contextBuffers_.push_back(std::move(tokens));
}

void MacroExpander::popContext() {
  if (top_.macro) top_.macro->isExpanding = false;
  if (top_.ownsBuffer) {
    recycle(std::move(contextBuffers_.back()));
    contextBuffers_.pop_back();
  }
  top_ = suspended_.back();
  suspended_.pop_back();
}

void MacroExpander::insert(std::vector<Token> tokens) { pushBuffer(std::move(tokens), nullptr); }

void MacroExpander::discardExpansions() {
  while (!readsFromFile()) popContext();
}

// Buffers go round, so that expansion allocates nothing once it is warm.

MacroExpander::Tokens MacroExpander::takeBuffer() {
  if (spareBuffers_.empty()) return {};
  Tokens buffer = std::move(spareBuffers_.back());
  spareBuffers_.pop_back();
  return buffer;
}

void MacroExpander::recycle(Tokens&& buffer) {
  buffer.clear();
  spareBuffers_.push_back(std::move(buffer));
}

void MacroExpander::charge(size_t size, Location location) {
  expansionSize_ += size;
  if (expansionSize_ > kMaxExpansionSize) {
    exceedLimit(sources_.fileLocation(location), kMaxExpansionSize,
                "tokens in the expansion of one macro");
  }
}

}  // namespace minicc::c
