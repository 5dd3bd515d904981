// random-mir SEED: prints the program of that seed.

#include <cstdio>
#include <cstdlib>

#include "mir/text/printer.h"
#include "target-x86/target.h"
#include "tests/random_mir/generator.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: random-mir SEED\n", stderr);
    return EXIT_FAILURE;
  }
  minicc::Module module(minicc::x86::target());
  minicc::random_mir::generateProgram(module, std::strtoull(argv[1], nullptr, 10));
  std::fputs(minicc::printModule(module).c_str(), stdout);
}
