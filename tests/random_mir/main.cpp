// random-mir SEED [COUNT]: prints the program of that seed, or those of COUNT seeds as one module.

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "mir/text/printer.h"
#include "target-x86/target.h"
#include "tests/random_mir/generator.h"

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 3) {
    std::fputs("usage: random-mir SEED [COUNT]\n", stderr);
    return EXIT_FAILURE;
  }
  minicc::Module module(minicc::x86::target());
  minicc::random_mir::generatePrograms(module, std::strtoull(argv[1], nullptr, 10),
                                       argc == 3 ? std::strtoull(argv[2], nullptr, 10) : 1);
  std::fputs(minicc::printModule(module).c_str(), stdout);
} catch (const std::exception& error) {
  std::fprintf(stderr, "random-mir: %s\n", error.what());
  return EXIT_FAILURE;
}
