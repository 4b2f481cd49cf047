#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "models/walks/neighborhoods.h"

namespace graphkiln::graphgan {

inline constexpr int64_t kNoLimit = std::numeric_limits<int64_t>::max();

// One root's breadth-first tree, grown only as far as it is looked at. A node's place is its
// position in the search: the root's is 0, and a node's children have consecutive places.
class SearchTree {
 public:
  // `graph` must outlive this. A node other than the root stays a leaf if its edges would bring
  // those that the search has read above `edge_limit`.
  explicit SearchTree(const walks::Neighborhoods& graph, int64_t edge_limit = kNoLimit)
      : graph_(graph), edge_limit_(edge_limit), reached_(graph.node_count()) {}

  // Takes time in proportion to the last tree, not to the graph.
  void Reset(uint32_t root);

  // Searches on until the children of `place` are known, or it has read about `effort` edges.
  // Returns whether they are.
  bool Reveal(uint32_t place, int64_t effort = kNoLimit);

  // The places so far.
  uint32_t size() const { return nodes_.size(); }
  uint32_t node(uint32_t place) const { return nodes_[place]; }
  uint32_t parent(uint32_t place) const { return parents_[place]; }

  // Once revealed.
  uint32_t first_child(uint32_t place) const { return first_children_[place]; }
  std::span<const uint32_t> children(uint32_t place) const {
    return std::span(nodes_).subspan(first_child(place),
                                     first_child(place + 1) - first_child(place));
  }

 private:
  const walks::Neighborhoods& graph_;
  int64_t edge_limit_;
  int64_t edges_read_ = 0;
  std::vector<bool> reached_;  // By node.
  std::vector<uint32_t> nodes_;
  std::vector<uint32_t> parents_;
  std::vector<uint32_t> first_children_;  // For the revealed places, and one more.
};

}  // namespace graphkiln::graphgan
