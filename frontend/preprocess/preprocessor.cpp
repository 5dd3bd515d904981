// Joins the stages of the preprocessor:
//
//     Lexer ──► FileReader ──► MacroExpander ──► the parser, or the printer of -E
//               #include, #if     ▲
//               #define ──────────┘ Identifier::macro
#include "frontend/preprocess/preprocessor.h"

#include <algorithm>

#include "frontend/lex/characters.h"
#include "frontend/preprocess/macros/macro_expander.h"
#include "frontend/preprocess/token_printer.h"
#include "mir/support/text.h"

namespace minicc::c {

namespace {

std::string describeStray(std::string_view text) {
  size_t quote = text.find_first_of("\"'");
  if (quote != std::string_view::npos) {
    return concat("missing terminating ", text[quote], " character");
  }
  auto byte = static_cast<uint8_t>(text[0]);
  if (text.size() > 1 || (byte > ' ' && byte < 0x7f))
    return concat("stray '", text, "' in program");
  return concat("stray '\\", byte >> 6, byte >> 3 & 7, byte & 7, "' in program");
}

}  // namespace

struct Preprocessor::Stages {
  Stages(const Options& options, Abilities abilities, SourceManager& sources,
         Diagnostics& diagnostics)
      : context(options, diagnostics),
        macros(context),
        reader(context, sources, macros, expander),
        expander(context, sources, macros, reader, abilities) {}

  [[gnu::noinline]] Token skipStrays(Token token) {
    for (; token.is(TokenKind::Other); token = expander.next()) {
      context.diagnostics.error(token.location, describeStray(token.spelling()));
    }
    return token;
  }

  LexerContext context;
  MacroParser macros;
  FileReader reader;
  MacroExpander expander;
};

Preprocessor::Preprocessor(const SourceFile& mainFile, const Options& options, Abilities abilities,
                           SourceManager& sources, Diagnostics& diagnostics)
    : stages_(std::make_unique<Stages>(options, abilities, sources, diagnostics)) {
  stages_->reader.start(mainFile);
}

Preprocessor::~Preprocessor() = default;

Token Preprocessor::next() {
  Token token = stages_->expander.next();
  return token.is(TokenKind::Other) ? stages_->skipStrays(token) : token;
}

std::string Preprocessor::printTokens(bool lineMarkers, bool definitions) {
  stages_->reader.recordEvents(definitions);
  return c::printTokens(stages_->expander, stages_->reader, stages_->context.diagnostics.sources(),
                        lineMarkers);
}

std::string Preprocessor::printMacros() const {
  std::vector<const Identifier*> names = stages_->context.identifiers.all();
  std::sort(names.begin(), names.end(),
            [](const Identifier* a, const Identifier* b) { return a->name() < b->name(); });
  std::string text;
  for (const Identifier* name : names) {
    if (name->macro && name->macro->builtin == BuiltinMacro::None) {
      append(text, stages_->macros.print(*name, *name->macro), '\n');
    }
  }
  return text;
}

std::vector<Dependency> Preprocessor::dependencies() const {
  return stages_->reader.dependencies();
}

const std::string& Preprocessor::includeTree() const { return stages_->reader.includeTree(); }

std::vector<DebugMacro> Preprocessor::takeMacroHistory() {
  return std::move(stages_->reader.macroHistory());
}

IdentifierTable& Preprocessor::identifiers() { return stages_->context.identifiers; }

}  // namespace minicc::c
