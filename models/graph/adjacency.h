#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/graph/graph.h"

namespace graphkiln {

// A graph's bare structure, for algorithms: undirected, with no self-loop or repeated edge, and
// each node's neighbours in rising order.
class Adjacency {
 public:
  explicit Adjacency(const Graph& graph) : Adjacency(graph.node_count(), graph.edges()) {}
  // `ends` holds two nodes for each edge, as Graph::edges does.
  Adjacency(int node_count, std::span<const uint32_t> ends);

  int node_count() const { return static_cast<int>(starts_.size()) - 1; }
  int edge_count() const { return static_cast<int>(neighbors_.size() / 2); }
  int degree(int node) const { return starts_[node + 1] - starts_[node]; }
  std::span<const int> neighbors(int node) const {
    return std::span(neighbors_).subspan(starts_[node], degree(node));
  }

  bool operator==(const Adjacency&) const = default;

 private:
  std::vector<int> starts_;
  std::vector<int> neighbors_;
};

}  // namespace graphkiln
