#pragma once

#include <complex>
#include <vector>

#include "models/graph/adjacency.h"

namespace graphkiln {

using Point = std::complex<double>;

// Places the nodes of a connected graph so that distances on the page follow distances in the
// graph: pivot MDS (Brandes and Pich 2006) for a start, then stress majorisation. Distances are
// known only to `pivots` nodes, which stand in for those around them (Ortmann et al. 2016), so time
// and memory grow as pivots x (nodes + edges). Deterministic.
std::vector<Point> MinimizeStress(const Adjacency& graph, int pivots);

}  // namespace graphkiln
