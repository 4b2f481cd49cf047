#pragma once

#include "models/evaluation/shape.h"
#include "models/graph/graph.h"

namespace graphkiln {

// Takes a shape whose edges were counted as undirected. Counts them as directed, and adds the
// mutual ones and the in- and out-degrees. An edge of an undirected graph is a mutual pair.
void DescribeDirection(const Graph& graph, Shape& shape);

}  // namespace graphkiln
