// Vectors that training is given to start from.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "graphkiln/v1/graphgan.pb.h"
#include "models/indexed/indexed_graph.h"
#include "models/kernels/table.h"

namespace graphkiln::walks {

// Each sets the `dim` of the user's options to suit, and returns a table for that, with no
// popularity yet. A node that is given nothing has zeros.

absl::StatusOr<kernels::Table> VectorsOfFeatures(const IndexedGraph& graph,
                                                 v1::Node2VecOptions& options);

// Matches nodes by id, so the graph may have changed.
absl::StatusOr<kernels::Table> VectorsOfModel(std::string_view checkpoint,
                                              const IndexedGraph& graph,
                                              v1::Node2VecOptions& options);

}  // namespace graphkiln::walks
