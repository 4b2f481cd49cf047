#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "models/graph/graph.h"

namespace graphkiln {

// For each edge, the index of its first copy.
std::vector<int> FindFirstCopies(const Graph& graph);

// Keeps the first copy of each edge, in order, and returns how many others there were. In an
// undirected graph a-b repeats b-a. Copies must agree on weight and labels: to pick one of two
// values would lose the other, so that is an error, which leaves the graph as it was.
absl::StatusOr<int> MergeRepeatedEdges(Graph& graph);

int CountSelfLoops(const Graph& graph);

}  // namespace graphkiln
