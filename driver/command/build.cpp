// Compiles the inputs side by side, then writes, links or runs the results. Nothing reaches the
// disk until every compilation is over, and messages appear in the order of the command line.
#include "driver/command/build.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <future>

#include "driver/command/compilation.h"
#include "driver/command/flags/arguments.h"
#include "driver/explorer/explorer.h"
#include "driver/load/program.h"
#include "driver/system/job_slots.h"
#include "mir/support/large_stack.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

using Sources = std::vector<const Input*>;

void printMessages(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

/// Where the result for one source goes, when there is no linking.
std::string outputPath(const Input& source, const Invocation& invocation) {
  if (!invocation.output.empty()) return invocation.output;
  if (invocation.goal == Goal::Preprocess) return "-";
  if (source.kind == InputKind::Header) return source.name + ".gch";
  switch (invocation.pipeline.output) {
    case Output::Object: return concat(stem(source.name), ".o");
    case Output::Assembly: return concat(stem(source.name), ".s");
    case Output::Nasm: return concat(stem(source.name), ".asm");
    default: return "-";
  }
}

/// The inputs to compile, after checking that the goal makes sense for them all.
Sources selectSources(const Invocation& invocation) {
  if (invocation.inputs.empty()) usageError("no input files; see 'minicc --help'");
  bool links = invocation.goal == Goal::Link || invocation.goal == Goal::Run;
  Sources sources;
  for (const Input& input : invocation.inputs) {
    if (input.isSource()) sources.push_back(&input);
    if (input.kind != InputKind::LinkerFile) continue;
    if (access(input.name.c_str(), R_OK) != 0) {
      usageError(concat("cannot read '", input.name, "': ", std::strerror(errno)));
    }
    if (!links && !invocation.diagnostics.noWarnings) {
      printMessages(
          concat("minicc: warning: '", input.name, "' is unused, as nothing is linked\n"));
    }
  }
  if (invocation.goal == Goal::Interpret && sources.size() != 1) {
    usageError("'--interpret' takes exactly one C or MIR file");
  }
  bool simulates = invocation.goal == Goal::Simulate;
  if (simulates && sources.size() != 1) usageError("'--simulate' takes exactly one C or MIR file");
  if (invocation.goal == Goal::Compile && !invocation.output.empty() && sources.size() > 1) {
    usageError("'-o' names one file, but each of several inputs has an output of its own");
  }
  bool runsPasses = links || simulates || invocation.goal == Goal::Compile;
  if (!invocation.explorerPage.empty() && !runsPasses) {
    usageError("'--explore' shows the passes, but -E, -fsyntax-only and --interpret run none");
  }
  if (!invocation.report.empty() && !runsPasses) {
    usageError("'--report' tells of the passes, but -E, -fsyntax-only and --interpret run none");
  }
  if (invocation.pipeline.validate && !runsPasses) {
    usageError("'--validate' checks the passes, but -E, -fsyntax-only and --interpret run none");
  }
  auto isMir = [](const Input* input) { return input->kind == InputKind::Mir; };
  if (!invocation.original.empty() && std::ranges::none_of(sources, isMir)) {
    usageError("'--original' is for a MIR file, and there is none");
  }
  if (!invocation.pipeline.startAfter.empty() && std::ranges::none_of(sources, isMir)) {
    usageError("'--start-after' resumes a MIR file, and there is none");
  }
  if (links && invocation.output == "-") {
    usageError("a linked program cannot go to standard output; add -c, -S or --emit");
  }
  return sources;
}

/// How many of `wanted` fit under `ulimit -v`, if each reserves `size` bytes for stack and heap.
unsigned thoseThatFit(size_t wanted, size_t size) {
  return std::min(wanted, std::max<size_t>(addressSpaceLimit() / size, 1));
}

std::vector<Compilation> compileAll(const Sources& sources, const Invocation& invocation) {
  constexpr size_t kSpaceForThread = 128 << 20, kSpaceForCompilation = 1 << 30;
  JobSlots slots(thoseThatFit(invocation.pipeline.observer ? 1 : invocation.pipeline.threads,
                              kSpaceForThread));
  unsigned threads = slots.count();
  unsigned workerCount =
      thoseThatFit(std::min<size_t>(threads, sources.size()), kSpaceForCompilation);
  std::vector<std::packaged_task<Compilation()>> tasks;
  std::vector<std::future<Compilation>> futures;
  for (const Input* source : sources) {
    tasks.emplace_back([&, source] { return compile(*source, invocation, threads / workerCount); });
    futures.push_back(tasks.back().get_future());
  }

  std::atomic<size_t> nextTask = 0;
  auto runNextTask = [&] {
    size_t task = nextTask++;
    if (task < tasks.size()) tasks[task]();
    return task < tasks.size();
  };
  std::vector<std::future<void>> helpers(std::max(workerCount, 1U) - 1);
  for (std::future<void>& helper : helpers) {
    helper = std::async(std::launch::async, runOnCompilerThread, [&] {
      while (runNextTask()) continue;
    });
  }
  std::vector<Compilation> compilations;
  runOnCompilerThread([&] {
    for (std::future<Compilation>& future : futures) {
      while (future.wait_for(std::chrono::seconds(0)) != std::future_status::ready && runNextTask())
        continue;
      printMessages(compilations.emplace_back(future.get()).messages);
    }
  });
  return compilations;
}

/// The files that a run writes. It sees to it that none destroys an input or another output.
class Outputs {
 public:
  Outputs(const Invocation& invocation, std::span<const Compilation> compilations)
      : inputs_(invocation.responseFiles.begin(), invocation.responseFiles.end()) {
    inputs_.emplace_back(invocation.pipeline.passes.tune);
    for (const Input& input : invocation.inputs) {
      if (input.kind != InputKind::LinkerFlag) inputs_.emplace_back(input.name);
    }
    for (const Compilation& compilation : compilations) {
      inputs_.insert(inputs_.end(), compilation.headers.begin(), compilation.headers.end());
    }
  }

  /// For a file that the linker writes.
  void reserve(const std::string& path) {
    refuseToOverwrite(inputs_, path);
    if (find(path)) refuseSecondOutput(path);
  }

  /// Texts that `canBeJoined` follow each other if they go to the same file.
  void add(OutputFile file, bool canBeJoined) {
    OutputFile* earlier = find(file.path);
    if (!earlier) {
      refuseToOverwrite(inputs_, file.path);
      files_.push_back(std::move(file));
      return;
    }
    if (!canBeJoined) refuseSecondOutput(file.path);
    earlier->contents += file.contents;
  }

  void write(const std::function<void()>& meanwhile) const { writeFiles(files_, meanwhile); }

 private:
  OutputFile* find(const std::string& path) {
    auto found = std::ranges::find_if(
        files_, [&](const OutputFile& file) { return isSamePath(file.path, path); });
    return found == files_.end() ? nullptr : &*found;
  }

  static void refuseSecondOutput(const std::string& path) {
    if (path == "-" || path == "/dev/null") return;
    usageError(concat("two outputs would both be written to '", path, "'"));
  }

  std::vector<InputFile> inputs_;
  std::vector<OutputFile> files_;
};

/// -save-temps. minicc goes through no such files, so each is made by a compilation of its own.
void addTemporaries(const Input& source, const Compilation& compilation, Invocation invocation,
                    Outputs& outputs) {
  if (source.name == "-") usageError("'-save-temps' cannot read standard input again");
  bool links = invocation.goal == Goal::Link;
  std::string_view output = invocation.output;
  std::string base(stem(source.name));
  if (links) {
    base = concat(output.empty() || output == "a.out" ? "a" : output, '-', base);
  } else if (!output.empty() && output != "-" && !output.starts_with("/dev/")) {
    base = output.substr(0, output.size() - extension(output).size());
  }
  if (*invocation.savesTemporariesHere) base = std::string(fileName(base));
  if (links) outputs.add({base + ".o", compilation.output}, false);

  bool isObject = std::exchange(invocation.pipeline.output, Output::Assembly) == Output::Object;
  invocation.pipeline.observer = nullptr;
  auto save = [&](Goal goal, const char* suffix) {
    invocation.goal = goal;
    runOnCompilerThread([&] {
      Compilation again = compile(source, invocation, invocation.pipeline.threads);
      outputs.add({base + suffix, std::move(again.output)}, false);
    });
  };
  if (source.kind == InputKind::AssemblyWithMacros) save(Goal::Preprocess, ".s");
  if (source.kind == InputKind::C) save(Goal::Preprocess, ".i");
  if (isObject && (source.kind == InputKind::C || source.kind == InputKind::PreprocessedC))
    save(Goal::Compile, ".s");
}

std::vector<LinkInput> linkInputs(const Invocation& invocation,
                                  std::span<Compilation> compilations) {
  std::vector<LinkInput> inputs;
  inputs.reserve(invocation.inputs.size());
  auto compilation = compilations.begin();
  for (const Input& input : invocation.inputs) {
    inputs.push_back(input.isSource() ? LinkInput{concat(stem(input.name), ".o"),
                                                  std::move(compilation++->output)}
                                      : LinkInput{input.name});
  }
  return inputs;
}

/// The program takes minicc's place, so its status and its signals are the command's own. By then
/// its file is gone, and only an open descriptor is left.
[[noreturn]] void linkAndRun(std::vector<LinkInput> inputs, const Invocation& invocation) {
  // A debugger wants the sections that only the system's linker writes.
  int program =
      invocation.pipeline.debugInfo ? -1 : linkInMemory(inputs, invocation.link).value_or(-1);
  if (program < 0) {
    TemporaryDirectory directory;
    std::string path = directory.pathOf("program");
    linkObjects(std::move(inputs), path, invocation.link);
    program = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  }
  auto first = std::ranges::find_if(invocation.inputs, &Input::isSource);
  std::vector<std::string> command = invocation.programArguments;
  command.emplace(command.begin(), first == invocation.inputs.end() ? "a.out" : stem(first->name));
  replaceProcess(program, command);
}

}  // namespace

int build(Invocation invocation) {
  Sources sources = selectSources(invocation);
  std::optional<Explorer> explorer;
  if (!invocation.explorerPage.empty()) {
    invocation.pipeline.observer = &explorer.emplace(invocation.pipeline.onlyFunction);
  }
  std::vector<Compilation> compilations = compileAll(sources, invocation);
  if (invocation.goal == Goal::Interpret) return compilations[0].status;
  const std::string& onlyFunction = invocation.pipeline.onlyFunction;
  if (!onlyFunction.empty() && !explorer &&
      std::ranges::all_of(compilations, &Compilation::lacksOnlyFunction)) {
    usageError(concat("'--function' found no function named '", onlyFunction, "'"));
  }

  bool preprocesses = invocation.goal == Goal::Preprocess;
  bool writesEach = invocation.goal == Goal::Compile ||
                    (preprocesses && invocation.dependencies.mode != DependencyOptions::Instead);
  Outputs outputs(invocation, compilations);
  int status = kSuccess;
  std::vector<ReportPart> parts;
  for (size_t i = 0; i < sources.size(); ++i) {
    Compilation& compilation = compilations[i];
    status = std::max(status, compilation.status);
    if (compilation.report) parts.push_back(compilation.report);
    if (compilation.status != kSuccess) continue;
    if (compilation.rule) outputs.add(std::move(*compilation.rule), true);
    if (invocation.savesTemporariesHere &&
        (invocation.goal == Goal::Compile || invocation.goal == Goal::Link)) {
      addTemporaries(*sources[i], compilation, invocation, outputs);
    }
    if (writesEach) {
      outputs.add({outputPath(*sources[i], invocation), std::move(compilation.output)},
                  preprocesses);
    }
  }
  // As in gcc, one file's error does not cost the others their objects.
  bool isComplete = status == kSuccess || (invocation.goal == Goal::Simulate && parts.size() == 1);
  if (!isComplete && invocation.goal != Goal::Compile) return status;
  if (isComplete && !invocation.report.empty())
    outputs.add({invocation.report, joinReport(parts)}, false);
  if (isComplete && explorer) {
    outputs.add({invocation.explorerPage, explorer->makePage(sources[0]->name)}, false);
    printMessages(explorer->describeOmissions());
  }

  if (invocation.goal == Goal::Link) {
    std::string program = invocation.output.empty() ? "a.out" : invocation.output;
    outputs.reserve(program);
    outputs.write(
        [&] { linkObjects(linkInputs(invocation, compilations), program, invocation.link); });
    return status;
  }
  outputs.write([] {});
  if (invocation.goal == Goal::Run) linkAndRun(linkInputs(invocation, compilations), invocation);
  return status;
}

}  // namespace minicc
