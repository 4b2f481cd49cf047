// The parts of a valid graph as tables, which view the graph and must not outlive it. Ids are
// numbers where the graph has none of its own.
#pragma once

#include "client/formats/columns.h"
#include "models/graph/graph.h"

namespace graphkiln {

// source, target and any weight.
Columns EdgeTable(const Graph& graph);

// id, and any label and split. A node with several labels has a row for each.
Columns NodeLabelTable(const Graph& graph);

// id, and each feature. The features must be dense.
Columns FeatureTable(const Graph& graph);

}  // namespace graphkiln
