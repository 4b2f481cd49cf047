#pragma once

#include <span>
#include <vector>

#include "models/graph/adjacency.h"

namespace graphkiln {

// Colour refinement of two graphs at once. It divides their nodes into cells such that an
// isomorphism can only match nodes that share a cell. Each graph has n nodes; here the first's are
// numbered from 0 and the second's from n. The graphs must outlive it.
class Refinement {
 public:
  Refinement(const Adjacency& a, const Adjacency& b);

  // These two split cells until all nodes of a cell have equally many neighbours in each cell. They
  // return false, and leave the cells in no useful state, on proof that there is no isomorphism.

  // Must come first. Nodes can match only if their colours are equal.
  bool Start(std::span<const int> colors_a, std::span<const int> colors_b);
  // Guesses that two nodes of a cell, one from each graph, match. The cell must hold others too.
  bool Pair(int first, int second);

  int cell_count() const { return static_cast<int>(cells_.size()); }
  int cell_of(int node) const { return cell_of_[node]; }
  // Half of them come from each graph.
  std::span<const int> nodes(int cell) const {
    return std::span(order_).subspan(cells_[cell].begin, cells_[cell].size);
  }

 private:
  struct Cell {
    int begin;  // In order_.
    int size;
    bool pending;
  };

  bool Settle();
  bool SplitByCounts(std::vector<int>& counted);
  bool SplitCell(std::span<const int> counted);
  void Enqueue(int cell);

  const Adjacency* a_;
  const Adjacency* b_;
  std::vector<int> order_;  // The nodes, cell by cell.
  std::vector<int> position_;
  std::vector<int> cell_of_;
  std::vector<int> counts_;  // Zero between splits.
  std::vector<Cell> cells_;
  std::vector<int> pending_;  // Cells whose neighbours have yet to be counted.
};

}  // namespace graphkiln
