#include "driver/pipeline/tally.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>

namespace minicc {

void Tally::addTime(std::string_view phase, Clock::duration time) {
  std::scoped_lock lock(mutex_);
  times_[phase] += time;
}

void Tally::addCounts(std::string_view pass, std::span<const Statistic> statistics) {
  std::scoped_lock lock(mutex_);
  for (const Statistic& statistic : statistics) counts_[{pass, statistic.name}] += statistic.count;
}

std::string Tally::describeTimes(Clock::duration total) const {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  std::vector<std::pair<std::string_view, Clock::duration>> rows(times_.begin(), times_.end());
  std::stable_sort(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.second > b.second; });
  rows.emplace_back("total", total);
  std::string text;
  for (auto [phase, time] : rows) {
    char figures[64];
    std::snprintf(figures, sizeof figures, "%10.2f ms %5.1f%%  ", Milliseconds(time).count(),
                  100 * Milliseconds(time) / Milliseconds(total));
    append(text, figures, phase, '\n');
  }
  return text;
}

std::string Tally::describeCounts() const {
  std::string text;
  for (const auto& [key, count] : counts_) {
    char figure[32];
    std::snprintf(figure, sizeof figure, "%8" PRIu64 " ", count);
    append(text, figure, key.first, ' ', key.second, '\n');
  }
  return text;
}

}  // namespace minicc
