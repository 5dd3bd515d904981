#include "mir/support/large_stack.h"

#include <pthread.h>

#include <cstring>
#include <exception>

#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc {

/// Enough for frontend/ast/limits.h. Only the part that is used takes memory.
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
  if (error != 0) throw CompileError{{}, concat("cannot start a thread: ", std::strerror(error))};
  pthread_join(thread, nullptr);
  if (job.failure) std::rethrow_exception(job.failure);
}

}  // namespace minicc
