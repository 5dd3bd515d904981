// What the flags have said so far, while the command line is being read.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/command/invocation.h"

namespace minicc {

/// Most flags go straight into the Invocation. The members here wait for the end of the command
/// line, because what they mean depends on other flags.
struct Settings : Invocation {
  std::optional<InputKind> forcedKind;  ///< -x
  Goal earliestStop = Goal::Link;
  bool wantsAssembly = false;
  bool optimizesAtLink = false;  ///< -flto
  bool recordsFlags = false;
  std::optional<bool> gnu89Inline;
  std::map<std::string_view, bool> passIsOff;
  std::vector<std::string> preprocessorWords;  ///< -Wp, and -Xpreprocessor
  std::vector<std::string> assemblerWords;     ///< -Wa, and -Xassembler
  bool asynchronousUnwindTables = true;
  bool unwindTables = false;
  /// The macros that tell of flags. Those whose value is 0 are not defined.
  std::map<std::string_view, int> macros = {
      {"__pic__", 2}, {"__PIC__", 2}, {"__pie__", 2}, {"__PIE__", 2}};
};

}  // namespace minicc
