#pragma once

#include <span>

namespace graphkiln {

// Cuts a sequence into consecutive runs, given where each begins and where the last ends.
class Runs {
 public:
  explicit Runs(std::span<const int> bounds) : bounds_(bounds) {}

  int count() const { return static_cast<int>(bounds_.size()) - 1; }
  // Counted from the start of the first run.
  int start(int run) const { return bounds_[run] - bounds_[0]; }
  int size(int run) const { return bounds_[run + 1] - bounds_[run]; }
  int total() const { return start(count()); }

  Runs Subrange(int first, int count) const { return Runs(bounds_.subspan(first, count + 1)); }

 private:
  std::span<const int> bounds_;
};

}  // namespace graphkiln
