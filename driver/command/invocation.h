// What one command line asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/link.h"
#include "driver/pipeline_options.h"
#include "frontend/options.h"
#include "mir/support/diagnostics.h"

namespace minicc {

enum class InputKind : uint8_t {
  C,
  Header,
  PreprocessedC,
  Mir,
  Assembly,
  AssemblyWithMacros,
  LinkerFile,
  LinkerFlag,
};

struct Input {
  std::string name;
  InputKind kind;

  bool isSource() const { return kind < InputKind::LinkerFile; }
};

/// From the one that stops earliest.
enum class Goal : uint8_t { Preprocess, Check, Compile, Link, Run, Interpret, Simulate };

/// The rule for make that says which headers an output depends on.
struct DependencyOptions {
  enum Mode : uint8_t { None, Instead, Beside } mode = None;  ///< -M, -MD: relative to the output.
  bool systemHeaders = true;
  bool phonyTargets = false;
  std::string file;
  std::vector<std::string> targets;  ///< In make's syntax.
};

/// The text of -E.
struct PreprocessedTextOptions {
  bool lineMarkers = true;
  bool definitions = false;
  bool onlyMacros = false;
};

struct Invocation {
  /// If there is one, all that is to be done is to print it: --help, -dumpversion.
  std::optional<std::string> answer;
  bool verbose = false;

  std::string notice;  ///< For standard error, before anything else.
  Goal goal = Goal::Link;
  std::vector<Input> inputs;  ///< In order, which matters to the linker.
  std::vector<std::string> responseFiles;
  std::string output;
  std::optional<bool> savesTemporariesHere;  ///< -save-temps: here, or else beside the output.
  std::vector<std::string> programArguments;
  std::vector<std::string> bisectTest;  ///< A command; empty without --bisect.
  std::string explorerPage;             ///< Where --explore writes.
  std::string report;                   ///< Where --report writes.
  std::string original;                 ///< MIR that the MIR inputs must agree with.

  bool positionIndependent = false;  ///< -fPIC
  bool avoidsPlt = false;            ///< -fno-plt
  c::Options c;
  PreprocessedTextOptions preprocessed;
  DependencyOptions dependencies;
  DiagnosticOptions diagnostics;
  PipelineOptions pipeline;
  LinkOptions link;
};

}  // namespace minicc
