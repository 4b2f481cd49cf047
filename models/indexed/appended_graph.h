#pragma once

#include <span>

#include "absl/status/status.h"
#include "models/graph/graph.h"
#include "models/indexed/indexed_graph.h"

namespace graphkiln {

// Admits a request's `additions`, and adds them to the graph in order.
absl::StatusOr<IndexedGraph::Pointer> WithAdditions(IndexedGraph::Pointer graph,
                                                    std::span<Graph> additions);

// Makes `graph` the whole that `index` is: the result of Of(graph), and of With for each addition.
// Features come from the index, so the additions need none. A label, a split or a reward that an
// addition gives replaces any that was there.
absl::Status AppendToGraph(std::span<const Graph> additions, const IndexedGraph& index,
                           Graph& graph);

}  // namespace graphkiln
