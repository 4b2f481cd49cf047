#include "models/graph/components.h"

namespace graphkiln {

std::vector<std::vector<int>> ConnectedComponents(const Adjacency& graph) {
  std::vector<std::vector<int>> components;
  std::vector<char> seen(graph.node_count());
  for (int root = 0; root < graph.node_count(); ++root) {
    if (seen[root]) continue;
    seen[root] = true;
    std::vector<int>& nodes = components.emplace_back(1, root);
    for (size_t i = 0; i < nodes.size(); ++i) {
      for (const int other : graph.neighbors(nodes[i])) {
        if (seen[other]) continue;
        seen[other] = true;
        nodes.push_back(other);
      }
    }
  }
  return components;
}

}  // namespace graphkiln
