#pragma once

#include "absl/status/status.h"
#include "models/graph/graph.h"
#include "models/indexed/segment.h"

namespace graphkiln {

// Checks that a graph's direction, weights and sides let it join others of this kind. What has no
// edge or no node agrees with anything about them.
absl::Status CheckKind(const Graph& graph, const GraphKind& others);

// Checks the limits on one graph.
absl::Status CheckTotals(uint64_t nodes, uint64_t edges);

}  // namespace graphkiln
