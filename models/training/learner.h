#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "graphkiln/v1/model.pb.h"

namespace graphkiln {

// A model in training, as the loop sees it. It draws its random numbers from the seed and the step
// alone, so that a resumed run goes on exactly as an unbroken one would.
class Learner {
 public:
  virtual ~Learner() = default;

  // Called once, first: with what Save returned, or with nothing to begin afresh.
  virtual absl::Status Start(std::string_view saved) = 0;

  // Takes step number `step`, at this share of the peak learning rate. Returns the batch's loss.
  virtual absl::StatusOr<double> Step(uint64_t step, double rate) = 0;

  // The loss on held-out data.
  virtual absl::StatusOr<double> Validate() = 0;

  // Validation losses that differ by less than this count as equal, and the later weights win.
  virtual double tolerance() const = 0;

  // Remembers the weights that were just validated as the ones to export.
  virtual void KeepAsBest() = 0;

  // Everything that the calls above have changed.
  virtual std::string Save() const = 0;

  // A checkpoint of the best weights, with the family's part added to `manifest`.
  virtual absl::StatusOr<std::string> Export(v1::Manifest manifest) = 0;
};

}  // namespace graphkiln
