// A queue of tasks, and the threads that take from it. The owner's thread is one of them.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace minicc {

class Workers {
 public:
  /// Tasks must not throw.
  using Task = std::function<void()>;

  /// No thread starts until there is a task for it.
  explicit Workers(unsigned threadCount) : helperLimit_(threadCount > 1 ? threadCount - 1 : 0) {}
  /// Waits for the tasks that have begun, and drops the others.
  ~Workers();

  /// If the helpers have fallen behind, the caller runs the task at once. That bounds the memory
  /// held by waiting work.
  void submit(Task task);
  /// Helps until every task is done.
  void wait();
  /// Calls `work(i)` for each i below `count`, and waits.
  void forEach(size_t count, const std::function<void(size_t)>& work);

 private:
  void serve();
  void runNext(std::unique_lock<std::mutex>& lock);

  const unsigned helperLimit_;
  std::mutex mutex_;
  std::condition_variable hasTask_;
  std::condition_variable isIdle_;
  std::deque<Task> tasks_;
  unsigned running_ = 0;
  bool isStopping_ = false;
  std::vector<std::jthread> helpers_;
};

}  // namespace minicc
