#include "mir/support/large_stack.h"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstring>
#include <exception>

#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc {

size_t addressSpaceLimit() {
  rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

size_t largeStackSize() {
  // The least is what the deepest nesting of brackets needs. The rest is for chains of operators.
  constexpr size_t kLeast = size_t{32} << 20;
  return std::clamp(addressSpaceLimit() / 5, kLeast, kFullStackSize);
}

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
  pthread_attr_setstacksize(&attributes, largeStackSize());
  pthread_t thread;
  int error = pthread_create(&thread, &attributes, run, &job);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw CompileError{{}, concat("cannot start a thread: ", std::strerror(error))};
  pthread_join(thread, nullptr);
  if (job.failure) std::rethrow_exception(job.failure);
}

}  // namespace minicc
