// Nodes and edges to add to a network that the files don't hold.
#pragma once

#include <vector>

#include "client/formats/network.h"
#include "graphkiln/v1/dataset.pb.h"

namespace graphkiln {

// The graphs to append, in order. Each of the three files is optional and stands alone, so edges
// and labels may name nodes that have no row of features, and a new node needs no edge.
absl::StatusOr<std::vector<Graph>> ReadAddition(const NetworkFiles& files,
                                                const ReadOptions& options, Notes& notes);

// Fills in what a bare edge list can't say, and the user hasn't, from the dataset that it joins.
ReadOptions OptionsForAddition(const NetworkFiles& files, ReadOptions options,
                               const v1::DataSummary& dataset, Notes& notes);

}  // namespace graphkiln
