#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace graphkiln::graphsage {

// Gives some of a graph's nodes rows, in the order that they come. Its cost follows their number,
// until they are so many that a slot for every node is cheaper.
class NodeNumbering {
 public:
  explicit NodeNumbering(uint32_t node_count) : node_count_(node_count) {}

  std::span<const uint32_t> nodes() const { return nodes_; }

  // The node's row, which is new if it had none.
  uint32_t Add(uint32_t node) {
    uint32_t& slot = slots_.empty() ? few_[node] : slots_[node];
    if (slot != 0) return slot - 1;
    nodes_.push_back(node);
    slot = nodes_.size();
    if (slots_.empty() && nodes_.size() > node_count_ / kNodesPerHashEntry) UseSlots();
    return nodes_.size() - 1;
  }

  // The node must have one.
  uint32_t RowOf(uint32_t node) const {
    return (slots_.empty() ? few_.find(node)->second : slots_[node]) - 1;
  }

  void Clear() {
    if (!slots_.empty()) {
      for (const uint32_t node : nodes_) slots_[node] = 0;
    }
    few_.clear();
    nodes_.clear();
  }

 private:
  // Clearing this many slots takes as long as one insertion.
  static constexpr uint32_t kNodesPerHashEntry = 256;

  void UseSlots() {
    slots_.resize(node_count_);
    for (const auto& [node, slot] : few_) slots_[node] = slot;
    few_.clear();
  }

  uint32_t node_count_;
  std::vector<uint32_t> nodes_;
  // Each of these holds a row plus 1.
  absl::flat_hash_map<uint32_t, uint32_t> few_;
  std::vector<uint32_t> slots_;
};

}  // namespace graphkiln::graphsage
