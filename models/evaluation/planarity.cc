#include "models/evaluation/planarity.h"

#include "boost/graph/adjacency_list.hpp"
#include "boost/graph/boyer_myrvold_planar_test.hpp"

namespace graphkiln {

bool IsPlanar(const Adjacency& graph) {
  // The smallest graph that isn't planar has nine edges, and Euler's formula bounds the others.
  if (graph.edge_count() < 9) return true;
  if (graph.edge_count() > 3 * graph.node_count() - 6) return false;

  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> copy(graph.node_count());
  for (int node = 0; node < graph.node_count(); ++node) {
    for (const int other : graph.neighbors(node)) {
      if (node < other) boost::add_edge(node, other, copy);
    }
  }
  return boost::boyer_myrvold_planarity_test(copy);
}

}  // namespace graphkiln
