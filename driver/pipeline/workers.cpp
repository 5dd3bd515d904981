#include "driver/pipeline/workers.h"

#include <algorithm>
#include <atomic>

namespace minicc {

namespace {

/// Enough waiting tasks for a helper to stay busy while the owner runs a long one.
constexpr size_t kBacklogPerHelper = 8;

}  // namespace

Workers::~Workers() {
  std::scoped_lock lock(mutex_);
  isStopping_ = true;
  hasTask_.notify_all();
}

void Workers::submit(Task task) {
  std::unique_lock lock(mutex_);
  if (tasks_.size() >= kBacklogPerHelper * helperLimit_) {
    lock.unlock();
    return task();
  }
  tasks_.push_back(std::move(task));
  if (helpers_.size() < std::min<size_t>(helperLimit_, tasks_.size() + running_)) {
    helpers_.emplace_back([this] { serve(); });
  }
  lock.unlock();
  hasTask_.notify_one();
}

void Workers::wait() {
  std::unique_lock lock(mutex_);
  while (!tasks_.empty()) runNext(lock);
  isIdle_.wait(lock, [&] { return running_ == 0; });
}

void Workers::forEach(size_t count, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  auto takeAll = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  for (size_t i = 1; i < count && i <= helperLimit_; ++i) submit(takeAll);
  takeAll();
  wait();
}

void Workers::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    hasTask_.wait(lock, [&] { return isStopping_ || !tasks_.empty(); });
    if (isStopping_) return;
    runNext(lock);
  }
}

void Workers::runNext(std::unique_lock<std::mutex>& lock) {
  Task task = std::move(tasks_.front());
  tasks_.pop_front();
  ++running_;
  lock.unlock();
  task();
  lock.lock();
  if (--running_ == 0) isIdle_.notify_one();
}

}  // namespace minicc
