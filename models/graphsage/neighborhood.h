#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "models/graphsage/design.h"
#include "models/indexed/indexed_graph.h"
#include "models/kernels/random.h"
#include "models/layers/bags.h"

namespace graphkiln::graphsage {

// Says which nodes a term of a layer gathers, in what order and with what weights. Each call adds
// one bag of node numbers to a list. Not thread-safe.
class NeighborPicker {
 public:
  // Both must outlive this.
  NeighborPicker(const Design& design, const IndexedGraph& graph)
      : design_(design), graph_(graph), weighted_(design.edge_weights && graph.weighted()) {}

  // How many neighbours there are to pick from.
  uint32_t Count(uint32_t node, Term term) const;

  // For serving: every neighbour if `fan_out` is 0, and otherwise that many at most. The choice and
  // the order depend on the nodes' ids and on `chance`, and not on their numbers.
  void Pick(uint32_t node, Term term, uint32_t fan_out, const Random& chance, BagList& bags);

  // For training: `fan_out` draws, with replacement only if there are too few neighbours.
  void Sample(uint32_t node, Term term, int fan_out, Random& random, BagList& bags);

  // Whether any edge so far has had a negative weight, which makes its bag meaningless.
  bool met_negative_weight() const { return met_negative_weight_; }

 private:
  Neighbors NeighborsOf(uint32_t node, Term term);
  // Sets each of `order_`'s keys from its neighbour's id.
  void SetKeys(const Neighbors& neighbors, uint64_t salt);
  // Adds the node itself where that is due, normalises the weights and closes the bag.
  void Finish(uint32_t node, Term term, BagList& bags);
  bool HasLoop(uint32_t node) const;
  float DegreeWithSelf(uint32_t node, Term term) const;

  const Design& design_;
  const IndexedGraph& graph_;
  bool weighted_;
  bool met_negative_weight_ = false;
  NeighborScratch scratch_;
  std::vector<std::pair<uint64_t, uint32_t>> order_;  // Keys, and positions among the neighbours.
  std::vector<int> draws_;
};

inline absl::Status NegativeWeightError() {
  return absl::InvalidArgumentError(
      "an edge has a negative weight, and neighbours are averaged by weight; shift the weights, or "
      "leave them out (--weight-column none)");
}

}  // namespace graphkiln::graphsage
