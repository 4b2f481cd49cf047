// The graph type. It is the API's message, so that a graph crosses every layer without a copy.
// Algorithms read it through an Adjacency.
#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "graphkiln/v1/graph.pb.h"

namespace graphkiln {

using v1::Graph;

struct Edge {
  uint32_t source;
  uint32_t target;

  auto operator<=>(const Edge&) const = default;
};

inline int EdgeCount(const Graph& graph) { return graph.edges_size() / 2; }

inline Edge EdgeAt(const Graph& graph, int index) {
  return {graph.edges(2 * index), graph.edges(2 * index + 1)};
}

inline void AddEdge(Graph& graph, uint32_t source, uint32_t target) {
  graph.add_edges(source);
  graph.add_edges(target);
}

inline std::string NodeId(const Graph& graph, uint32_t node) {
  return graph.node_ids().empty() ? absl::StrCat(node) : graph.node_ids(node);
}

}  // namespace graphkiln
