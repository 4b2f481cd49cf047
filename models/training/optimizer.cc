#include "models/training/optimizer.h"

#include <algorithm>
#include <cmath>

#include "models/kernels/kernels.h"

namespace graphkiln {

Optimizer::Optimizer(std::span<float> weights, float weight_decay)
    : weights_(weights),
      weight_decay_(weight_decay),
      mean_(weights.size()),
      variance_(weights.size()),
      average_(weights.begin(), weights.end()),
      best_(average_) {}

void Optimizer::Step(std::span<const float> gradient, double gradient_scale, double rate) {
  constexpr float kBeta1 = 0.9F;
  constexpr float kBeta2 = 0.99F;
  constexpr double kLargestNorm = 1;
  constexpr double kShareOfRunAveraged = 0.03;

  const auto steps = static_cast<double>(++steps_);
  const double norm = gradient_scale * std::sqrt(kernels::SumOfSquares(gradient));
  const double correction = std::sqrt(1 - std::pow(kBeta2, steps)) / (1 - std::pow(kBeta1, steps));
  kernels::Adam({
      .gradient_scale = static_cast<float>(gradient_scale / std::max(1.0, norm / kLargestNorm)),
      .beta1 = kBeta1,
      .beta2 = kBeta2,
      .rate = static_cast<float>(rate * correction),
      .shrink = static_cast<float>(1 - rate * weight_decay_),
      .average_rate = static_cast<float>(1 / std::max(1.0, steps * kShareOfRunAveraged)),
      .gradient = gradient,
      .weights = weights_.data(),
      .mean = mean_.data(),
      .variance = variance_.data(),
      .average = average_.data(),
  });
}

v1::OptimizerSnapshot Optimizer::Save() const {
  v1::OptimizerSnapshot saved;
  saved.set_steps(steps_);
  saved.mutable_weights()->Assign(weights_.begin(), weights_.end());
  saved.mutable_mean()->Assign(mean_.begin(), mean_.end());
  saved.mutable_variance()->Assign(variance_.begin(), variance_.end());
  saved.mutable_average()->Assign(average_.begin(), average_.end());
  saved.mutable_best()->Assign(best_.begin(), best_.end());
  return saved;
}

absl::Status Optimizer::Restore(const v1::OptimizerSnapshot& saved) {
  const auto restore = [](const auto& from, std::span<float> to) {
    if (from.size() != to.size()) return false;
    std::ranges::copy(from, to.begin());
    return true;
  };
  if (!restore(saved.weights(), weights_) || !restore(saved.mean(), mean_) ||
      !restore(saved.variance(), variance_) || !restore(saved.average(), average_) ||
      !restore(saved.best(), best_)) {
    return absl::DataLossError("the job's snapshot doesn't fit its network");
  }
  steps_ = saved.steps();
  return absl::OkStatus();
}

}  // namespace graphkiln
