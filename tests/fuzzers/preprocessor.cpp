#include "frontend/frontend.h"
#include "harness.h"

using namespace minicc;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return fuzzing::runOn(
      data, size, [](const SourceFile& file, SourceManager& sources, Diagnostics& diagnostics) {
        c::Options options;
        c::Preprocessor preprocessor(file, options, c::parserAbilities(), sources, diagnostics);
        preprocessor.printTokens(true, true);
        preprocessor.printMacros();
      });
}
