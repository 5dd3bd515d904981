// A small Lisp on minicc's back end. docs/lisp.md builds it step by step.
//
//     lisp [-O0|-O1|-O2] [-g] [--stress] [FILE]
//
// Each form is compiled into memory and run. Without a file it prints each value, and goes on after
// a mistake.
#include <unistd.h>

#include <fstream>
#include <utility>

#include "compiler.h"

namespace {

/// Half of the usual stack, which leaves room for the collector and the unwinder.
constexpr Word kStackForRecursion = 4 << 20;

Word evaluate(Jit& jit, const Form& form, const std::string& path, const Options& options) {
  Unit unit(jit, path);
  FunctionCompiler::compileTopLevel(unit, form);
  Code code = jit.add(std::move(unit.module), options);
  Word value = reinterpret_cast<Word (*)()>(jit.find("run"))();
  // A closure may outlive the form. Any other code has done its work.
  if (unit.lambdaCount == 0) jit.remove(code);
  return value;
}

int run(std::istream& input, const std::string& path, const Options& options) {
  Jit jit;
  jit.define("allocate", reinterpret_cast<void*>(allocate));
  jit.define("print", reinterpret_cast<void*>(print));
  jit.define("fail", reinterpret_cast<void*>(fail));
  jit.define("stackLimit", &stackLimit);
  stackLimit = reinterpret_cast<Word>(__builtin_frame_address(0)) - kStackForRecursion;

  bool isRepl = &input == &std::cin;
  for (Reader reader(input);;) {
    if (isRepl && isatty(STDIN_FILENO)) std::cout << "> " << std::flush;
    try {
      std::optional<Form> form = reader.next();
      if (!form) return 0;
      Word value = evaluate(jit, *form, path, options);
      if (isRepl && value != kUndefined) print(value);
    } catch (const LispError& error) {
      std::cerr << path << ':' << error.line << ": error: " << error.what() << '\n';
      if (!isRepl) return 1;
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  std::string path;
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
    if (word == "-O0" || word == "-O1" || word == "-O2") {
      options.level = word[2] - '0';
    } else if (word == "-g") {
      options.debugInfo = true;
    } else if (word == "--stress") {
      heap.isStressed = true;
    } else if (word[0] == '-' || !std::exchange(path, word).empty()) {
      throw std::runtime_error("usage: lisp [-O0|-O1|-O2] [-g] [--stress] [FILE]");
    }
  }
  if (path.empty()) return run(std::cin, "<input>", options);
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  return run(file, path, options);
} catch (const std::exception& error) {
  std::cerr << "lisp: " << error.what() << '\n';
  return 1;
}
