#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "models/graphrnn/network.h"

namespace graphkiln::graphrnn {

// A network's logits for a fixed batch of random tokens, which reaches every layer. Fails if any is
// not finite.
absl::StatusOr<std::vector<float>> ProbeLogits(const Network& network, const Design& design);

// Fails unless two networks' probes agree to within rounding.
absl::Status CompareProbes(const std::vector<float>& fused, const std::vector<float>& script);

}  // namespace graphkiln::graphrnn
