// What the fuzzers share. Any input may be refused with a CompileError; anything else is a fault.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "mir/support/diagnostics.h"

namespace minicc::fuzzing {

[[noreturn]] inline void fail(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  std::abort();
}

/// Calls `work(file, sources, diagnostics)`, and returns what libFuzzer wants.
template <class Work>
int runOn(const uint8_t* data, size_t size, Work work) {
  SourceManager sources;
  Diagnostics diagnostics(sources);
  try {
    work(sources.addText("input", {reinterpret_cast<const char*>(data), size}), sources,
         diagnostics);
  } catch (const CompileError& error) {
    diagnostics.report(error);
  } catch (const InternalError& error) {
    fail(error.message);
  }
  return 0;
}

}  // namespace minicc::fuzzing
