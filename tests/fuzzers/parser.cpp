// C is refused, or becomes MIR that the verifier accepts.

#include "frontend/frontend.h"
#include "harness.h"
#include "mir/support/large_stack.h"
#include "mir/verifier/verifier.h"
#include "target-x86/target.h"

using namespace minicc;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return fuzzing::runOn(
      data, size, [](const SourceFile& file, SourceManager& sources, Diagnostics& diagnostics) {
        c::Options options;
        c::Preprocessor preprocessor(file, options, c::parserAbilities(), sources, diagnostics);
        Module module(x86::target());
        runWithLargeStack([&] {
          c::compile(
              preprocessor, options.language, diagnostics, module,
              [](std::unique_ptr<Function> function) {
                std::vector<Fault> faults = verify(*function, Thoroughness::Full);
                if (!faults.empty())
                  fuzzing::fail(describeFaults(*function, faults, "after the front end", nullptr));
              });
        });
      });
}
