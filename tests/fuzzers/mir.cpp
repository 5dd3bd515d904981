// MIR is refused, or its printed form reads back the same and it compiles or gets a message.

#include "driver/pipeline.h"
#include "harness.h"
#include "mir/text/printer.h"
#include "mir/text/reader.h"
#include "mir/verifier/verifier.h"
#include "target-x86/target.h"

using namespace minicc;

namespace {

void checkRoundTrip(const std::string& text, SourceManager& sources) {
  Module module(x86::target());
  try {
    readModule(module, sources, sources.addText("printed", text));
  } catch (const CompileError& error) {
    fuzzing::fail(text + sources.describe(error.location) + ": " + error.message);
  }
  std::string again = printModule(module);
  if (again != text) fuzzing::fail(text + "reads back as\n" + again);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return fuzzing::runOn(
      data, size, [&](const SourceFile& file, SourceManager& sources, Diagnostics& diagnostics) {
        Module module(x86::target());
        readModule(module, sources, file);
        for (const auto& function : module.functions) {
          std::vector<Fault> faults = verify(*function, Thoroughness::Full);
          if (!faults.empty())
            diagnostics.error({}, describeFaults(*function, faults, "on input", &sources));
        }
        if (diagnostics.hasErrors()) return;
        checkRoundTrip(printModule(module), sources);

        PipelineOptions options;
        options.passes.level = size % 3;
        options.passes.pipelineAll = options.passes.verifyEach = true;
        options.output = Output(size / 3 % 3);
        Pipeline(module, sources, options).finish();
      });
}
