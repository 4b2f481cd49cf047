#pragma once

#include <vector>

#include "client/drawing/stress.h"
#include "models/graph/graph.h"

namespace graphkiln {

// Where a graph's nodes go, in units of about one edge.
struct Layout {
  std::vector<Point> points;  // Each lies between 0 and `size`.
  Point size;
};

// Lays out each component, turns it so that its edges follow the axes if they can, and packs the
// components into a rough square. Deterministic.
Layout LayOut(const Graph& graph);

}  // namespace graphkiln
