// MIR is refused, or its printed form reads back the same and it compiles or gets a message.

#include <algorithm>
#include <random>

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

/// Lists of words that can stand in for each other.
std::vector<std::vector<std::string_view>> listAlternatives() {
  const Target& target = x86::target();
  std::vector<std::string_view> types, conditions, genericNames, targetNames;
  for (unsigned i = 1; i < kTypeCount; ++i) types.push_back(nameOf(Type(i)));
  for (unsigned i = 0; i < kConditionCount; ++i) conditions.push_back(nameOf(Condition(i)));
  for (const OpcodeInfo& info : target.opcodes) {
    (isGeneric(info.opcode) ? genericNames : targetNames).push_back(info.name);
  }
  return {types,
          conditions,
          genericNames,
          targetNames,
          {target.registerNames.begin(), target.registerNames.end()}};
}

/// Replaces one word by a like one. Unlike edits of bytes, that often gets past the verifier.
void replaceWord(std::string& text, std::minstd_rand& random) {
  auto pick = [&](const auto& words) { return words[random() % words.size()]; };
  std::vector<std::string_view> words;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find_first_of(" \n,:()[]{}", begin), text.size());
    if (end > begin) words.push_back(std::string_view(text).substr(begin, end - begin));
  }
  if (words.empty()) return;
  std::string_view old = pick(words);

  std::vector<std::string_view> likes;
  for (const auto& list : listAlternatives()) {
    if (std::ranges::find(list, old) != list.end()) likes = list;
  }
  auto isOperand = [](std::string_view word) { return word.find_first_of("%@$-0123456789") == 0; };
  if (likes.empty()) {
    if (isOperand(old)) likes = {"0", "1", "-1", "3", "64", "0x7fffffff", "0x100000000", "undef"};
    for (std::string_view word : words) {
      if (isOperand(word) == isOperand(old)) likes.push_back(word);
    }
  }
  text.replace(old.data() - text.data(), old.size(), std::string(pick(likes)));
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t limit);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t limit, unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 4 == 0) return LLVMFuzzerMutate(data, size, limit);
  std::string text(data, data + size);
  replaceWord(text, random);
  return text.copy(reinterpret_cast<char*>(data), limit);
}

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
