#include "models/graph/refinement.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace graphkiln {

Refinement::Refinement(const Adjacency& a, const Adjacency& b)
    : a_(&a),
      b_(&b),
      order_(2 * a.node_count()),
      cell_of_(order_.size()),
      counts_(order_.size()),
      cells_{{.begin = 0, .size = 2 * a.node_count(), .pending = true}},
      pending_{0} {
  std::iota(order_.begin(), order_.end(), 0);
  position_ = order_;
}

bool Refinement::Start(std::span<const int> colors_a, std::span<const int> colors_b) {
  std::ranges::copy(colors_b, std::ranges::copy(colors_a, counts_.begin()).out);
  std::vector<int> counted = order_;
  return SplitByCounts(counted) && Settle();
}

bool Refinement::Pair(int first, int second) {
  std::vector<int> counted = {first, second};
  return SplitByCounts(counted) && Settle();
}

bool Refinement::Settle() {
  const int half = a_->node_count();
  std::vector<int> counted;
  // Oldest first: a wrong guess then fails near the guessed nodes.
  for (size_t next = 0; next < pending_.size(); ++next) {  // NOLINT(modernize-loop-convert): grows.
    cells_[pending_[next]].pending = false;
    counted.clear();
    for (const int node : nodes(pending_[next])) {
      const int offset = node < half ? 0 : half;
      for (const int other : (node < half ? a_ : b_)->neighbors(node - offset)) {
        if (counts_[other + offset]++ == 0) counted.push_back(other + offset);
      }
    }
    if (!SplitByCounts(counted)) return false;
  }
  pending_.clear();
  return true;
}

// Parts the counted nodes from the others of their cells, and from those with another count.
bool Refinement::SplitByCounts(std::vector<int>& counted) {
  std::ranges::sort(counted, {},
                    [&](int node) { return std::pair(cell_of_[node], counts_[node]); });
  for (auto begin = counted.begin(); begin != counted.end();) {
    const auto end = std::find_if(begin, counted.end(),
                                  [&](int node) { return cell_of_[node] != cell_of_[*begin]; });
    if (!SplitCell({begin, end})) return false;
    begin = end;
  }
  for (const int node : counted) counts_[node] = 0;
  return true;
}

bool Refinement::SplitCell(std::span<const int> counted) {
  const int cell = cell_of_[counted.front()];
  const int first_new = cell_count();
  for (auto begin = counted.begin(); begin != counted.end();) {
    const auto end = std::find_if(begin, counted.end(),
                                  [&](int node) { return counts_[node] != counts_[*begin]; });
    const int size = static_cast<int>(end - begin);
    const auto from_a =
        std::count_if(begin, end, [&](int node) { return node < a_->node_count(); });
    if (2 * from_a != size) return false;
    if (size == cells_[cell].size) break;

    for (; begin != end; ++begin) {
      const int displaced = order_[cells_[cell].begin + --cells_[cell].size];
      std::swap(order_[position_[*begin]], order_[position_[displaced]]);
      std::swap(position_[*begin], position_[displaced]);
      cell_of_[*begin] = cell_count();
    }
    cells_.push_back({.begin = cells_[cell].begin + cells_[cell].size, .size = size});
  }

  // Hopcroft's trick: counts in the largest part follow from those in the others and in the whole.
  int largest = cell;
  for (int part = first_new; part < cell_count() && !cells_[cell].pending; ++part) {
    if (cells_[part].size > cells_[largest].size) largest = part;
  }
  if (cell != largest) Enqueue(cell);
  for (int part = first_new; part < cell_count(); ++part) {
    if (part != largest) Enqueue(part);
  }
  return true;
}

void Refinement::Enqueue(int cell) {
  cells_[cell].pending = true;
  pending_.push_back(cell);
}

}  // namespace graphkiln
