#include "models/walks/sides.h"

#include "models/graph/bipartite.h"

namespace graphkiln::walks {

Sides::Sides(const IndexedGraph& graph, const Neighborhoods& links) {
  for (uint32_t node = 0; node < graph.node_count(); ++node) {
    if (graph.bipartite()) is_target_.push_back(IsTargetId(graph.Id(node)));
    if (links.degree(node) > 0) members_[Of(node)].push_back(node);
  }
}

}  // namespace graphkiln::walks
