// The minicc command.
//
//     command_line ──Invocation──► build ──► a compilation for each source ──► files, or ld
#include <csignal>
#include <cstdio>

#include "driver/command/bisect.h"
#include "driver/command/build.h"
#include "driver/command/compilation.h"
#include "driver/command/flags/command_line.h"
#include "driver/command/flags/queries.h"
#include "driver/command/heap.h"

namespace minicc {

namespace {

int run(std::span<const std::string> words, Settings& invocation) {
  parseCommandLine(words, invocation);
  if (invocation.answer) {
    OutputFile answer = {"-", *invocation.answer};
    writeFiles({&answer, 1});
    return kSuccess;
  }
  std::fputs(invocation.notice.c_str(), stderr);
  if (invocation.verbose) {
    std::fputs(describeConfiguration(invocation).c_str(), stderr);
    if (invocation.inputs.empty()) return kSuccess;
  }
  return invocation.bisectTest.empty() ? build(invocation) : bisect(invocation);
}

}  // namespace

}  // namespace minicc

int main(int argc, char** argv) {
  using namespace minicc;
  // If the parent ignored this signal, the linker's exit status would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  tuneHeap();
  Settings invocation;
  try {
    return run(std::vector<std::string>(argv + 1, argv + argc), invocation);
  } catch (...) {
    SourceManager noSources;
    Diagnostics diagnostics(noSources, invocation.diagnostics);
    int status = reportException(diagnostics);
    std::fputs(diagnostics.text().c_str(), stderr);
    return status;
  }
}
