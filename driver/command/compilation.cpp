#include "driver/command/compilation.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "driver/command/dependencies.h"
#include "driver/command/flags/arguments.h"
#include "driver/command/heap.h"
#include "driver/command/original.h"
#include "driver/function_report.h"
#include "driver/pipeline.h"
#include "driver/pipeline/runner.h"
#include "frontend/frontend.h"
#include "mir/interpreter/interpreter.h"
#include "mir/machine/simulator.h"
#include "mir/support/large_stack.h"
#include "mir/support/split.h"
#include "mir/support/text.h"
#include "mir/text/reader.h"
#include "mir/verifier/calls.h"
#include "mir/verifier/verifier.h"
#include "target-x86/emit/emitter.h"
#include "target-x86/meaning.h"
#include "target-x86/target.h"

namespace minicc {

namespace {

/// Makes the lines `# 12 "file"` of preprocessed assembly count in messages, as they do in C.
void obeyLineMarkers(std::string_view text, Location start, SourceManager& sources) {
  for (std::string_view line : split(text, '\n')) {
    if (!line.starts_with("# ") || line.end() == text.end()) continue;
    uint32_t number = 0;
    auto [end, status] = std::from_chars(line.begin() + 2, line.end(), number);
    std::vector<std::string_view> parts = split({end, line.end()}, '"');
    if (status != std::errc() || parts.size() != 3 || parts[0] != " ") continue;
    sources.renumber(Location(start.index() + (line.end() + 1 - text.begin())), parts[1], number,
                     false);
  }
}

/// The source that preprocessed text was made of, which its first line marker names.
std::string_view originalName(const SourceFile& file) {
  std::vector<std::string_view> parts = split(file.text.substr(0, file.text.find('\n')), '"');
  return parts.size() == 3 && parts[0].starts_with("# ") ? parts[1] : file.name;
}

class SourceCompiler {
 public:
  SourceCompiler(const Input& input, const Invocation& invocation, unsigned threads)
      : input_(input),
        invocation_(invocation),
        cOptions_(invocation.c),
        pipelineOptions_(invocation.pipeline),
        diagnostics_(sources_, invocation.diagnostics) {
    cOptions_.preprocessor.assembly = input.kind == InputKind::AssemblyWithMacros;
    cOptions_.preprocessor.preprocessed |= input.kind == InputKind::PreprocessedC;
    cOptions_.preprocessor.keepsComments &= invocation.goal == Goal::Preprocess;
    pipelineOptions_.threads = threads;
    pipelineOptions_.emission.assembler.filesRead = &assemblerFiles_;
    pipelineOptions_.keepsFunctions = invocation.goal == Goal::Simulate;
    pipelineOptions_.reportsFunctions =
        pipelineOptions_.keepsFunctions || !invocation.report.empty();
    pipelineOptions_.verifyInput = input.kind == InputKind::Mir;
    if (input.kind != InputKind::Mir) pipelineOptions_.startAfter.clear();
  }

  Compilation run() {
    try {
      translate();
      if (diagnostics_.hasErrors()) result_.status = kFailure;
    } catch (...) {
      result_.status = reportException(diagnostics_);
    }
    result_.messages.insert(0, diagnostics_.text());
    result_.headers.insert(result_.headers.end(), assemblerFiles_.begin(), assemblerFiles_.end());
    return std::move(result_);
  }

 private:
  void translate() {
    const SourceFile& file = read(input_.name);
    checkGoal();
    if (input_.kind == InputKind::Mir) return compileMir(file);
    if (input_.kind == InputKind::Assembly) return assemble(file);

    c::Preprocessor preprocessor(file, cOptions_, c::parserAbilities(), sources_, diagnostics_);
    if (invocation_.goal == Goal::Preprocess) {
      preprocess(preprocessor);
    } else if (input_.kind == InputKind::AssemblyWithMacros) {
      std::string text = preprocessor.printTokens(true, false);
      if (!diagnostics_.hasErrors()) assemble(sources_.addText(file.name, text));
    } else {
      compileC(preprocessor, file);
      if (input_.kind == InputKind::Header) result_.output = precompiledHeader();
    }
    result_.messages.insert(0, preprocessor.includeTree());
    noteHeaders(preprocessor.dependencies());
  }

  /// Reading a header again is cheap, so all that is kept of it is where it is.
  std::string precompiledHeader() const {
    return concat("#include \"", std::filesystem::absolute(input_.name).native(), "\"\n");
  }

  void checkGoal() const {
    Goal goal = invocation_.goal;
    InputKind kind = input_.kind;
    auto refuse = [&](std::string_view reason) {
      usageError(concat("'", input_.name, "' ", reason));
    };
    if (goal == Goal::Preprocess) {
      if (kind == InputKind::Mir || kind == InputKind::Assembly)
        refuse("is not for the preprocessor");
    } else if (kind == InputKind::Assembly || kind == InputKind::AssemblyWithMacros) {
      if (goal >= Goal::Interpret || pipelineOptions_.output != Output::Object) {
        refuse("is assembly, which can only become an object file");
      }
    } else if (kind == InputKind::Header && goal != Goal::Check &&
               (goal != Goal::Compile || pipelineOptions_.output != Output::Object)) {
      refuse("is a header, which can only be precompiled; '-x c' compiles it as C");
    }
  }

  void preprocess(c::Preprocessor& preprocessor) {
    const PreprocessedTextOptions& options = invocation_.preprocessed;
    result_.output = preprocessor.printTokens(options.lineMarkers, options.definitions);
    if (options.onlyMacros) result_.output = preprocessor.printMacros();
  }

  void noteHeaders(std::vector<c::Dependency> headers) {
    if (invocation_.dependencies.mode != DependencyOptions::None) {
      result_.rule = makeRule(input_, headers, invocation_);
    }
    for (c::Dependency& header : headers)
      result_.headers.emplace_back(std::move(header.path), header.identity);
  }

  void assemble(const SourceFile& file) {
    Location start = sources_.enter(file);
    obeyLineMarkers(file.text, start, sources_);
    result_.output = x86::assemble(file.text, start, file.name, emitOptionsFor(pipelineOptions_));
  }

  void compileC(c::Preprocessor& preprocessor, const SourceFile& file) {
    Module& module = startModule(file);
    std::optional<Pipeline> pipeline;
    if (generatesCode()) pipeline.emplace(module, sources_, pipelineOptions_);
    c::compile(preprocessor, cOptions_.language, diagnostics_, module,
               [&](std::unique_ptr<Function> function) {
                 if (pipeline) return pipeline->add(std::move(function));
                 module.functions.push_back(std::move(function));
               });
    if (diagnostics_.hasErrors()) return;
    if (pipeline) return finish(*pipeline);
    for (const std::unique_ptr<Function>& function : module.functions) {
      std::vector<Fault> faults = verify(*function, Thoroughness::Full);
      if (faults.empty()) continue;
      internalError(describeFaults(*function, faults, "after the front end", &sources_));
    }
    interpretIfAsked(module);
  }

  void compileMir(const SourceFile& file) {
    Module& module = startModule(file);
    readAndVerify(module, file);
    if (!invocation_.original.empty()) compareWithOriginal(module);
    if (diagnostics_.hasErrors()) return;
    warn(compareCallsWithCallees(module));
    if (!generatesCode()) return interpretIfAsked(module);
    // MIR says what it means, so of C's defaults it takes none: only what a flag asked for.
    const c::FunctionOptions& options = cOptions_.language.function;
    for (const std::unique_ptr<Function>& function : module.functions) {
      if (function->form != Form::Generic) continue;
      function->flags.set(options.flags);
      function->setFeatures(function->features() | options.features);
      function->frame.usesFramePointer |= options.framePointer.value_or(false);
    }
    Pipeline pipeline(module, sources_, pipelineOptions_);
    finish(pipeline);
  }

  void readAndVerify(Module& module, const SourceFile& file) {
    readModule(module, sources_, file);
    for (const std::unique_ptr<Function>& function : module.functions) {
      reportFaults(*function, verify(*function, Thoroughness::Full), diagnostics_);
    }
  }

  void compareWithOriginal(const Module& module) {
    Module original(x86::target());
    readAndVerify(original, read(invocation_.original));
    result_.headers.emplace_back(invocation_.original);
    if (diagnostics_.hasErrors()) return;
    result_.messages = checkEdit(original, module, diagnostics_);
  }

  const SourceFile& read(const std::string& path) {
    const SourceFile* file = sources_.readFile(path);
    if (!file) usageError(concat("cannot read '", path, "': ", std::strerror(errno)));
    return *file;
  }

  Module& startModule(const SourceFile& file) {
    Module& module = module_.emplace(x86::target());
    module.sourceName = input_.kind == InputKind::PreprocessedC ? originalName(file) : file.name;
    module.isShared = invocation_.positionIndependent;
    module.isUnlinked = invocation_.goal == Goal::Run && input_.kind != InputKind::Mir;
    module.avoidsPlt = invocation_.avoidsPlt;
    module.tracksBranches = cOptions_.language.controlFlowProtection & c::kProtectsBranches;
    module.suitsShadowStack = cOptions_.language.controlFlowProtection & c::kProtectsReturns;
    return module;
  }

  bool generatesCode() const {
    return invocation_.goal != Goal::Check && invocation_.goal != Goal::Interpret &&
           input_.kind != InputKind::Header;
  }

  void warn(const std::vector<Warning>& warnings) {
    for (const auto& [name, location, message] : warnings)
      diagnostics_.warning(WarningName::lookUp(name), location, message);
  }

  void finish(Pipeline& pipeline) {
    PipelineResult result = pipeline.finish();
    warn(result.warnings);
    result_.output = std::move(result.output);
    result_.messages += result.report;
    result_.lacksOnlyFunction = !result.hasOnlyFunction;
    if (!pipelineOptions_.reportsFunctions || diagnostics_.hasErrors()) return;

    Findings findings{sources_, pipeline.machine(), pipeline.functionReports(), nullptr};
    std::optional<Simulation> simulation;
    if (invocation_.goal == Goal::Simulate) {
      findings.simulation = &simulation.emplace(runSimulator(pipeline.machine()));
      result_.status = simulation->status;
      result_.messages += describeSimulation(findings);
    }
    result_.report = makeReportPart(findings);
  }

  Simulation runSimulator(const MachineModel& machine) {
    if (!machine.isInOrder()) {
      usageError(concat("'--simulate' needs a machine that runs in order, which '", machine.name,
                        "' does not; add -mtune=textbook or -mtune=FILE"));
    }
    return simulate(*module_, x86::processor(), machine, programArguments());
  }

  std::vector<std::string> programArguments() const {
    std::vector<std::string> arguments = invocation_.programArguments;
    arguments.emplace(arguments.begin(), stem(input_.name));
    return arguments;
  }

  void interpretIfAsked(const Module& module) {
    if (invocation_.goal != Goal::Interpret) return;
    result_.status = interpret(module, x86::processor(), programArguments());
  }

  const Input& input_;
  const Invocation& invocation_;
  c::Options cOptions_;
  PipelineOptions pipelineOptions_;
  SourceManager sources_;
  Diagnostics diagnostics_;
  std::optional<Module> module_;
  std::vector<std::string> assemblerFiles_;
  Compilation result_;
};

}  // namespace

Compilation compile(const Input& input, const Invocation& invocation, unsigned threads) {
  return SourceCompiler(input, invocation, threads).run();
}

void runOnCompilerThread(const std::function<void()>& work) {
  runWithLargeStack([&] {
    skipSmallPages();
    work();
  });
}

int reportException(Diagnostics& diagnostics) {
  try {
    throw;
  } catch (const CompileError& error) {
    diagnostics.report(error);
  } catch (const std::bad_alloc&) {
    diagnostics.report(CompileError{{}, "out of memory"});
  } catch (const std::system_error& error) {
    diagnostics.report(CompileError{{}, error.what()});
  } catch (const InternalError& error) {
    diagnostics.report(error);
    return kInternalFailure;
  } catch (const std::exception& error) {
    diagnostics.report(InternalError{error.what()});
    return kInternalFailure;
  }
  return kFailure;
}

}  // namespace minicc
