// compile-unchecked INPUT.mir OUTPUT.o: the back end with its checkers taken out, to find out what
// a corrupted allocation or schedule would do if it were not caught. The two definitions below take
// the place of those in the libraries.

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "driver/pipeline.h"
#include "mir/text/reader.h"
#include "mir/verifier/verifier.h"
#include "passes/pipeliner/schedule/schedule.h"
#include "target-x86/target.h"

namespace minicc {

std::vector<Fault> verify(const Function&, Thoroughness) { return {}; }

std::vector<Fault> checkSchedule(const DependenceGraph& graph, ModuloSchedule& schedule) {
  const Function& function = graph.loop.function;
  schedule.initiationInterval = function.block(graph.loop.block).initiationInterval;
  for (const Instruction* instruction : graph.loop.body) {
    auto [stage, cycle] = function.placements[instruction->id];
    schedule.times.push_back(stage * schedule.initiationInterval + cycle);
  }
  return {};
}

}  // namespace minicc

int main(int argc, char** argv) try {
  using namespace minicc;
  SourceManager sources;
  const SourceFile* file = argc == 3 ? sources.readFile(argv[1]) : nullptr;
  if (!file) {
    std::fputs("usage: compile-unchecked INPUT.mir OUTPUT.o\n", stderr);
    return EXIT_FAILURE;
  }
  Module module(x86::target());
  readModule(module, sources, *file);
  PipelineOptions options;
  options.passes.level = 0;
  std::ofstream(argv[2], std::ios::binary) << Pipeline(module, sources, options).finish().output;
} catch (const minicc::CompileError&) {
  std::fputs("compile-unchecked: the input cannot be read\n", stderr);
  return EXIT_FAILURE;
} catch (...) {
  std::abort();
}
