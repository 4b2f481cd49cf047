// What readers conclude from a file's edges as a whole.
#pragma once

#include <string_view>

#include "client/formats/format.h"

namespace graphkiln {

// In a comment, it says that a graph is directed even if every edge appears both ways.
inline constexpr std::string_view kDirectedMark = "directed=true";

inline constexpr std::string_view kBothWaysNote =
    "read as undirected, since every edge appears both ways; --directed keeps them apart";

// Whether each edge is listed as often reversed, with the same weight.
bool EveryEdgeHasReverse(const Graph& graph);

// Lists each edge again reversed, but for self-loops. The graph must have no edge labels.
void AddReverses(Graph& graph);

// For formats in which repeats are parallel edges. If any copies disagree on their weight, gives
// every copy of an edge the sum of them all, so that merging loses none of it, and says so.
void SumParallelWeights(Graph& graph, Notes& notes);

}  // namespace graphkiln
