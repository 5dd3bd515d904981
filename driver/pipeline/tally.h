// The figures behind --time-passes and --stats, summed over functions and threads.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "passes/pass.h"

namespace minicc {

class Tally {
 public:
  using Clock = std::chrono::steady_clock;

  /// Names must outlive the tally. Any thread may add.
  void addTime(std::string_view phase, Clock::duration time);
  void addCounts(std::string_view pass, std::span<const Statistic> statistics);

  /// The longest phase first. With several threads the phases add up to more than `total`.
  std::string describeTimes(Clock::duration total) const;
  std::string describeCounts() const;

 private:
  std::mutex mutex_;
  std::map<std::string_view, Clock::duration> times_;
  std::map<std::pair<std::string_view, std::string_view>, uint64_t> counts_;
};

/// Adds its own lifetime to a phase, unless `tally` is null.
class Stopwatch {
 public:
  Stopwatch(Tally* tally, std::string_view phase) : tally_(tally), phase_(phase) {
    if (tally) start_ = Tally::Clock::now();
  }
  Stopwatch(const Stopwatch&) = delete;
  ~Stopwatch() {
    if (tally_) tally_->addTime(phase_, Tally::Clock::now() - start_);
  }

 private:
  Tally* tally_;
  std::string_view phase_;
  Tally::Clock::time_point start_;
};

}  // namespace minicc
