#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace graphkiln::graphsage {

// Turns one node's logits into probabilities: each on its own, or else summing to 1.
inline void ToProbabilities(std::span<float> logits, bool multi_label) {
  if (multi_label) {
    for (float& logit : logits) logit = 1 / (1 + std::exp(-logit));
    return;
  }
  const float largest = std::ranges::max(logits);
  float total = 0;
  for (float& logit : logits) total += logit = std::exp(logit - largest);
  for (float& logit : logits) logit /= total;
}

}  // namespace graphkiln::graphsage
