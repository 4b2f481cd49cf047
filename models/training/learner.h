#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "graphkiln/v1/model.pb.h"

namespace graphkiln {

// How a run is paced, in steps.
struct Pace {
  uint64_t warm_up = 50;
  // The least between two validations.
  uint64_t validation_gap = 50;
  // The least that the run goes on for with no gain in validation. With 0 it never stops early.
  uint64_t patience = 5000;
  // If not 0, the length of a run whose options give no steps. It may still end sooner.
  uint64_t planned_steps = 0;
};

// A model in training, as the loop sees it. It draws its random numbers from the seed and the step
// alone, so that a resumed run goes on exactly as an unbroken one would.
class Learner {
 public:
  virtual ~Learner() = default;

  // Called once, first: with what Save returned, or with nothing to begin afresh.
  virtual absl::Status Start(std::string_view saved) = 0;

  // Asked once it has started.
  virtual Pace pace() const { return {}; }

  // Takes step number `step`, at this share of the peak learning rate. Returns the batch's loss.
  virtual absl::StatusOr<double> Step(uint64_t step, double rate) = 0;

  // False while a first phase has left nothing to validate. The end of a run is validated anyway.
  virtual bool ready() const { return true; }

  // Ends the run at once, unless its options give the number of steps.
  virtual bool stalled() const { return false; }

  // The loss on held-out data.
  virtual absl::StatusOr<double> Validate() = 0;

  // Validation losses that differ by less than this count as equal, and the later weights win.
  virtual double tolerance() const = 0;

  // Remembers the weights that were just validated as the ones to export.
  virtual void KeepAsBest() = 0;

  // Everything that the calls above have changed, other than `arrays`.
  virtual std::string Save() const = 0;

  // State that is too large to copy. A snapshot is written straight from it and, once Start has
  // given it the sizes that it had then, read straight into it.
  virtual std::vector<std::span<char>> arrays() { return {}; }

  // A checkpoint of the best weights, with the family's part added to `manifest`.
  virtual absl::StatusOr<std::string> Export(v1::Manifest manifest) = 0;
};

}  // namespace graphkiln
