#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/graph/colored_graph.h"

namespace graphkiln {

// Sorts graphs into isomorphism classes. Its items are the groups of graphs that share a hash;
// different items may advance at once on different threads. The graphs must outlive it.
class Classifier {
 public:
  Classifier(std::span<const ColoredGraph> graphs, std::span<const uint64_t> hashes);

  int item_count() const { return static_cast<int>(buckets_.size()); }
  // Compares one pair at most. Returns true when the item is finished.
  bool Advance(int item);

  // Once all items are finished: the first graph that is isomorphic to this one, perhaps itself.
  int original(int graph) const { return originals_[graph]; }
  // How many pairs were too hard to decide. They count as isomorphic.
  int undecided() const;

 private:
  struct Bucket {
    std::vector<int> members;
    std::vector<int> originals;
    int placed = 0;    // Members whose class is known.
    int compared = 0;  // Originals that the next member differs from.
    int undecided = 0;
  };

  std::span<const ColoredGraph> graphs_;
  std::vector<Bucket> buckets_;
  std::vector<int> originals_;
};

}  // namespace graphkiln
