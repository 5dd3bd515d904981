#include "frontend/frontend.h"

#include <pthread.h>

#include <cstring>
#include <exception>

#include "frontend/lower/unit_lowering.h"
#include "frontend/parse/parser.h"
#include "frontend/sema/builtins/builtins.h"

namespace minicc::c {
namespace {

/// Enough for the recursion that ast/limits.h allows. Only the part that is used takes memory.
constexpr size_t kStackSize = size_t{384} << 20;

void runWithLargeStack(const std::function<void()>& work) {
  struct Job {
    const std::function<void()>& work;
    std::exception_ptr failure;
  } job{work, nullptr};
  auto run = [](void* argument) -> void* {
    Job& started = *static_cast<Job*>(argument);
    try {
      started.work();
    } catch (...) {
      started.failure = std::current_exception();
    }
    return nullptr;
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_t thread;
  int error = pthread_create(&thread, &attributes, run, &job);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw CompileError{{}, concat("cannot start the parser: ", std::strerror(error))};
  pthread_join(thread, nullptr);
  if (job.failure) std::rethrow_exception(job.failure);
}

}  // namespace

Features supportedFeatures() { return {isBuiltinName, isSupportedAttribute}; }

void compile(Preprocessor& preprocessor, const LanguageOptions& language, Diagnostics& diagnostics,
             Module& module, const FunctionSink& sink) {
  runWithLargeStack([&] {
    Unit unit(language);
    Context context(unit, language, preprocessor.identifiers(), diagnostics);
    UnitLowering lowering(unit, language, diagnostics, module, sink);
    Parser parser(preprocessor, context,
                  [&](const FunctionDefinition& definition) { lowering.define(definition); });
    parser.parseTranslationUnit();
    if (!diagnostics.hasErrors()) lowering.finish();
  });
}

}  // namespace minicc::c
