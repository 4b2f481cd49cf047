#include "models/indexed/kind.h"

#include <string_view>

#include "absl/strings/str_format.h"
#include "models/graph/validate.h"

namespace graphkiln {

absl::Status CheckKind(const Graph& graph, const GraphKind& others) {
  if (graph.node_count() > 0 && graph.bipartite() != others.bipartite) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the node ", QuoteText(NodeId(graph, 0)),
        others.bipartite ? " is on no side, but the others have two sides; set"
                         : " is on one of two sides, but the others have none; leave out",
        " `bipartite` (--bipartite)"));
  }
  if (graph.edges().empty()) return absl::OkStatus();
  const auto refuse = [&](std::string_view reason) {
    return absl::InvalidArgumentError(
        absl::StrCat("the edge from ", QuoteText(NodeId(graph, graph.edges(0))), " to ",
                     QuoteText(NodeId(graph, graph.edges(1))), reason));
  };
  if (graph.directed() != others.directed) {
    return refuse(others.directed
                      ? " is undirected, but the others are directed; set `directed` (--directed)"
                      : " is directed, but the others aren't; clear `directed` (--undirected)");
  }
  if (graph.edge_weights().empty() == others.weighted) {
    return refuse(others.weighted ? " has no weight, but the others have; give each edge one"
                                  : " has a weight, but the others have none; leave it out "
                                    "(--weight-column none)");
  }
  return absl::OkStatus();
}

absl::Status CheckTotals(uint64_t nodes, uint64_t edges) {
  if (nodes <= kMaxNodes && edges <= kMaxEdges) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("there would be %d nodes and %d edges in all, and the limits are %d and %d",
                      nodes, edges, kMaxNodes, kMaxEdges));
}

}  // namespace graphkiln
