#pragma once

#include "absl/status/status.h"
#include "graphkiln/v1/dataset.pb.h"
#include "models/graph/graph.h"

namespace graphkiln {

// The way in for every graph from outside: validates it, merges its repeated edges and adds it to
// the summary of its set. An error names the graph by its position in the set, counted from 0.
absl::Status AdmitGraph(Graph& graph, v1::DataSummary& summary);

}  // namespace graphkiln
