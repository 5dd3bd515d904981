// What the pipeline is asked to do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "passes/options.h"
#include "target-x86/emit/options.h"

namespace minicc {

class PassObserver;

enum class Output : uint8_t { Object, Assembly, Nasm, Mir };

struct PipelineOptions {
  PassOptions passes;
  Output output = Output::Object;
  /// All threads that may work on one module, the caller's included.
  unsigned threads = 1;
  bool debugInfo = false;
  bool verboseAssembly = false;
  /// Its format, and what else the members here say too, are filled in from them.
  x86::EmitOptions emission;
  /// The functions did not come from a front end of minicc's, so verify them in full first.
  bool verifyInput = false;
  bool validate = false;        ///< Run each function before and after each pass.
  bool printLocations = false;  ///< In MIR text.

  // Which passes run. A function skips those of the forms that it has left behind, so MIR that
  // was written after some pass goes on from there.

  /// Instead of the level's passes. Unless the output is MIR, those that it needs still follow.
  std::optional<std::vector<std::string>> onlyPasses;
  std::vector<std::string> disabledPasses;
  std::string startAfter;
  std::string stopAfter;  ///< Only with MIR as the output.

  // What goes into the report. In a list of passes, "all" stands for every one.

  std::vector<std::string> printAfter;
  std::vector<std::string> remarks;
  std::string onlyFunction;  ///< Narrows dumps and remarks.
  bool timePasses = false;
  bool statistics = false;
  bool reportsFunctions = false;  ///< See Pipeline::functionReports.
  /// For the simulator: the finished functions go back into the module.
  bool keepsFunctions = false;

  PassObserver* observer = nullptr;

  /// Whether the passes wait for the whole module, and then run on one thread.
  bool isSerial() const { return observer || validate; }
};

}  // namespace minicc
