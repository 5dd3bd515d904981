// Collects the errors and warnings of one compilation as text, so that compilations that run side
// by side can print theirs in a fixed order. One thread at a time may report.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mir/support/error.h"
#include "mir/support/source_manager.h"

namespace minicc {

struct DiagnosticOptions {
  bool color = false;
  bool noWarnings = false;   ///< -w
  uint32_t errorLimit = 20;  ///< 0 for none.
  /// What followed each -W, in order: "error", "no-overflow", "error=overflow", "no-error=cpp".
  std::vector<std::string> warningFlags;
};

class Diagnostics {
 public:
  Diagnostics(const SourceManager& sources, DiagnosticOptions options = {});

  // A Location may refer to nothing. The caret underlines the word that starts at it.

  /// Throws a CompileError when the limit on errors is reached.
  void error(Location location, std::string_view message);
  /// Reports the error that ended a compilation. Never throws.
  void report(const CompileError& error);
  void report(const InternalError& error);
  /// `name` is gcc's, without the -W. Warnings are on unless a flag or a pragma turns them off, and
  /// silent in system headers.
  void warning(std::string_view name, Location location, std::string_view message);
  /// Adds to the latest error or warning, if that was shown.
  void note(Location location, std::string_view message);

  /// #pragma GCC diagnostic: `flag` is "push", "pop", or applies like a -W flag from there on.
  void addPragma(Location location, std::string flag);

  bool hasErrors() const { return errorCount_ != 0; }
  uint32_t errorCount() const { return errorCount_; }
  const std::string& text() const { return text_; }
  const SourceManager& sources() const { return sources_; }

 private:
  enum class Severity : uint8_t { Ignored, Note, Warning, Error };
  struct Pragma {
    Location location;
    std::string flag;
  };

  Severity severityOf(std::string_view warning, Location location) const;
  void print(Severity severity, Location location, std::string_view message);
  void printMessage(Severity severity, Location location, std::string_view message);
  void printIncludeChain(Location location);
  void printExpansionChain(Location location);
  void printSourceLine(Location location);
  void printStyled(std::string_view style, std::string_view text);

  const SourceManager& sources_;
  DiagnosticOptions options_;
  std::vector<Pragma> pragmas_;
  std::string text_;
  uint32_t errorCount_ = 0;
  bool latestWasShown_ = true;
  Location latestInclude_;
};

}  // namespace minicc
