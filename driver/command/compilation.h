// Takes one source file as far as the invocation's goal, in memory.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "driver/command/invocation.h"
#include "driver/command/report.h"
#include "driver/system/files.h"

namespace minicc {

// Exit statuses, from the least severe.
constexpr int kSuccess = 0;
constexpr int kFailure = 1;           ///< The input or the command line is wrong.
constexpr int kInternalFailure = 70;  ///< minicc is wrong. This is EX_SOFTWARE.

struct Compilation {
  int status = kSuccess;  ///< Under --interpret and --simulate, the program's.
  std::string messages;   ///< Diagnostics and reports, for standard error.
  std::string output;
  std::optional<OutputFile> rule;  ///< For make.
  std::vector<InputFile> headers;  ///< All that were read.
  ReportPart report;               ///< Null unless the passes ran to their end, and it is wanted.
  bool lacksOnlyFunction = false;  ///< It was compiled, and has not what --function names.
};

/// Runs `work` on a new thread with the stack and the heap that compiling needs, and waits for it.
void runOnCompilerThread(const std::function<void()>& work);

/// To be called on such a thread. Several may run at once. Each uses up to `threads` threads.
Compilation compile(const Input& input, const Invocation& invocation, unsigned threads);

/// To be called in a catch block. Reports the exception, and returns the exit status.
int reportException(Diagnostics& diagnostics);

}  // namespace minicc
