// Turns the rows of an edge list into edges, on several threads if there are many.
#pragma once

#include "client/formats/edge_columns.h"
#include "client/formats/node_index.h"
#include "client/formats/table.h"

namespace graphkiln {

// Fills an empty index, and the edges and weights of a graph that says only whether it is
// bipartite. Nodes are numbered in the order in which they first appear.
absl::Status ReadEdges(const TextTable& table, const EdgeColumns& columns, NodeIndex& nodes,
                       Graph& graph);

}  // namespace graphkiln
