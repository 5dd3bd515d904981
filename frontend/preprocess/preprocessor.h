// The C preprocessor. The parser pulls one token at a time from it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/lex/identifier_table.h"
#include "frontend/lex/token.h"
#include "frontend/options.h"
#include "mir/support/diagnostics.h"
#include "mir/support/source_manager.h"

namespace minicc {
struct DebugMacro;
}

namespace minicc::c {

/// What the parser supports: the answers to __has_builtin and __has_attribute.
struct Abilities {
  bool (*hasBuiltin)(std::string_view name) = nullptr;
  bool (*hasAttribute)(std::string_view name) = nullptr;  ///< Gets "packed" for __packed__ too.
};

/// A file that was included, for -M.
struct Dependency {
  std::string path;
  bool isSystem;
  FileIdentity identity = {};
};

class Preprocessor {
 public:
  /// `options` must outlive the preprocessor.
  Preprocessor(const SourceFile& mainFile, const Options& options, Abilities abilities,
               SourceManager& sources, Diagnostics& diagnostics);
  ~Preprocessor();

  /// The next token after macro expansion, with keywords told from identifiers; at the end,
  /// EndOfFile for ever. Adjacent strings are not joined. The pragmas `pack`, `weak`,
  /// `redefine_extname`, `GCC visibility` and `GCC optimize` arrive as Pragma, their words, and
  /// EndOfLine. Throws a CompileError if it cannot go on, as when a header is missing.
  Token next();

  /// Instead of next(), for -E: all the tokens as text, perhaps with line markers and each #define.
  std::string printTokens(bool lineMarkers, bool definitions);
  /// For -dM: a #define for each macro that is defined now.
  std::string printMacros() const;
  /// The headers read so far, in order, without minicc's own.
  std::vector<Dependency> dependencies() const;

  /// For -H: a line for each header that was read, with a dot for each level.
  const std::string& includeTree() const;
  /// For -g3.
  std::vector<DebugMacro> takeMacroHistory();

  IdentifierTable& identifiers();

 private:
  struct Stages;
  std::unique_ptr<Stages> stages_;
};

}  // namespace minicc::c
