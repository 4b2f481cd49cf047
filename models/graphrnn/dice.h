// Turns logits into choices. The draws don't depend on how many candidates are scored at once.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "models/graphrnn/builder.h"
#include "models/kernels/random.h"

namespace graphkiln::graphrnn {

// The softmax of the allowed steps' logits.
GK_HOST_DEVICE inline std::array<double, kStepChoices> StepProbabilities(
    const float* network_logits, StepOffer offer) {
  const Mask allowed = offer.allowed;
  std::array<float, kStepChoices> logits{};
  float largest = -INFINITY;
  for (int c = 0; c < kStepChoices; ++c) {
    logits[c] = network_logits[c] + (c == kEnd ? offer.end_bias : 0);
    if (allowed & Only(c)) largest = std::max(largest, logits[c]);
  }
  std::array<double, kStepChoices> shares{};
  double total = 0;
  for (int c = 0; c < kStepChoices; ++c) {
    // The floor keeps every allowed choice possible, and so every likelihood finite.
    if (allowed & Only(c)) total += shares[c] = std::exp(std::max(logits[c] - largest, -80.0F));
  }
  for (double& share : shares) share /= total;
  return shares;
}

class Dice {
 public:
  GK_HOST_DEVICE explicit Dice(Random random) : random_(random), luck_(random_.Uniform()) {}

  GK_HOST_DEVICE StepChoice ChooseStep(const float* logits, StepOffer offer) {
    const std::array<double, kStepChoices> probabilities = StepProbabilities(logits, offer);
    double left = random_.Uniform();
    int choice = 0;
    for (int c = 0; c < kStepChoices && !(left < 0); ++c) {
      if (offer.allowed & Only(c)) choice = c;
      left -= probabilities[c];
    }
    return static_cast<StepChoice>(choice);
  }

  // `logit` is the log-odds of a link. One random number serves a whole run of skips: a link comes
  // when the chance of having skipped so many falls below it.
  GK_HOST_DEVICE LinkChoice ChooseLink(float logit, Mask allowed) {
    if (allowed == Only(kSkip)) return kSkip;
    if (allowed == Only(kLink)) return kLink;
    luck_ *= 1.0 + std::exp(logit);
    if (luck_ < 1) return kSkip;
    luck_ = random_.Uniform();
    return kLink;
  }

 private:
  Random random_;
  double luck_;
};

}  // namespace graphkiln::graphrnn
