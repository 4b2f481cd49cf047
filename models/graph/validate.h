#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "models/graph/graph.h"

namespace graphkiln {

inline constexpr uint32_t kMaxNodes = 100'000'000;
inline constexpr int kMaxEdges = 200'000'000;

// Checks everything that graph.proto promises, and the limits above. All other code assumes that
// its graphs have passed. Self-loops, repeated edges and a graph with no node are valid.
absl::Status ValidateGraph(const Graph& graph);

}  // namespace graphkiln
