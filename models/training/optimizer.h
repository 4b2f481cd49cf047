#pragma once

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "graphkiln/v1/snapshot.pb.h"
#include "models/layers/parameters.h"

namespace graphkiln {

// AdamW over a flat array, with gradient clipping. It also keeps a moving average of the weights,
// which is steadier than the weights themselves and so is what gets validated and exported.
class Optimizer {
 public:
  // `weights` must outlive this.
  Optimizer(std::span<float> weights, float weight_decay);

  void Step(std::span<const float> gradient, double gradient_scale, double rate);

  std::span<const float> average() const { return average_; }

  void KeepAverageAsBest() { best_ = average_; }
  std::span<const float> best() const { return best_; }

  v1::OptimizerSnapshot Save() const;
  absl::Status Restore(const v1::OptimizerSnapshot& saved);

 private:
  std::span<float> weights_;
  float weight_decay_;
  uint64_t steps_ = 0;
  Floats mean_;
  Floats variance_;
  Floats average_;
  Floats best_;
};

}  // namespace graphkiln
