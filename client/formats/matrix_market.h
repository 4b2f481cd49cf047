// NIST's Matrix Market format, as an adjacency matrix or as node features.
#pragma once

#include "client/formats/format.h"

namespace graphkiln {

absl::Status ReadMatrixMarket(std::string_view text, const ReadOptions& options,
                              std::vector<Graph>& graphs, Notes& notes);
absl::Status AppendMatrixMarket(const Graph& graph, std::string& out);

// A matrix in coordinates stays sparse, with its repeated entries summed.
absl::StatusOr<v1::Features> ReadMatrixMarketFeatures(std::string_view text);

}  // namespace graphkiln
