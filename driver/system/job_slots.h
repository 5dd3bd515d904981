// Shares the processor with the other jobs of `make -j`.
#pragma once

#include <string>

namespace minicc {

/// The right to run some threads, for as long as this lives. Under a parallel make that is the
/// job's own slot, and those that make's jobserver has to spare at this moment.
class JobSlots {
 public:
  explicit JobSlots(unsigned wanted);
  JobSlots(const JobSlots&) = delete;
  JobSlots& operator=(const JobSlots&) = delete;
  ~JobSlots();

  unsigned count() const { return count_; }

 private:
  unsigned count_;
  int pipe_ = -1;
  std::string tokens_;
};

}  // namespace minicc
