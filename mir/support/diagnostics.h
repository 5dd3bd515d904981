// Collects the errors and warnings of one compilation as text, so that compilations that run side
// by side can print theirs in a fixed order. One thread at a time may report.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mir/support/error.h"
#include "mir/support/source_manager.h"
#include "mir/support/warning.h"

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
  /// Flags and pragmas decide whether it is shown. Warnings are silent in system headers.
  void warning(WarningName warning, Location location, std::string_view message);
  /// False if the warning is off everywhere so far, so that nobody need look for it.
  bool mayWarn(WarningName warning) const { return mayWarn_[warning.index]; }
  bool ignores(WarningName warning, Location location) const;
  /// The same for all that are off by default.
  bool mayWarnOfMore() const { return mayWarnOfMore_; }
  bool hasPedanticErrors() const { return states_[0].state.violationsAreErrors; }
  /// Adds to the latest error or warning, if that was shown.
  void note(Location location, std::string_view message);

  /// #pragma GCC diagnostic: `flag` is "push", "pop", or applies like a -W flag from there on.
  void addPragma(Location location, std::string_view flag);

  bool hasErrors() const { return errorCount_ != 0; }
  /// Errors other than those that -Werror has made of warnings.
  bool hasFaults() const { return errorCount_ != promotedCount_; }
  uint32_t errorCount() const { return errorCount_; }
  const std::string& text() const { return text_; }
  const SourceManager& sources() const { return sources_; }

 private:
  enum class Severity : uint8_t { Ignored, Note, Warning, Error };
  /// What flags and pragmas have said of each warning.
  struct WarningState {
    std::array<std::optional<bool>, std::size(kWarnings)> isOn = {}, isError = {};
    bool allAreErrors = false;
    bool violationsAreErrors = false;

    void apply(std::string_view flag);
    bool enables(size_t warning) const;
    Severity severityOf(size_t warning) const;
  };
  struct Change {
    Location location;
    WarningState state;
  };

  void addState(Location location, const WarningState& state);
  Severity severityOf(WarningName warning, Location location) const;
  void print(Severity severity, Location location, std::string_view message);
  void printMessage(Severity severity, Location location, std::string_view message);
  void printIncludeChain(Location location);
  void printExpansionChain(Location location);
  void printSourceLine(Location location);
  void printStyled(std::string_view style, std::string_view text);

  const SourceManager& sources_;
  DiagnosticOptions options_;
  std::vector<Change> states_;  ///< The command line's, and then that after each pragma.
  std::vector<size_t> pushedStates_;
  std::bitset<std::size(kWarnings)> mayWarn_;
  bool mayWarnOfMore_ = false;
  std::string text_;
  uint32_t errorCount_ = 0;
  uint32_t promotedCount_ = 0;
  bool latestWasShown_ = true;
  Location latestInclude_;
};

}  // namespace minicc
