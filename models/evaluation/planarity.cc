// The left-right test of de Fraysseix and Rosenstiehl, without the embedding. A graph is planar if
// the back edges of a depth-first tree can be put left and right of it so that none cross.
// Boost.Graph's test takes quadratic time around a hub; it checks this one in the tests.
#include "models/evaluation/planarity.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace graphkiln {
namespace {

constexpr int kNone = -1;

// An edge of the tree pointing away from the root, or a back edge pointing toward it.
struct Arc {
  int source;
  int target;
  // The two lowest depths that back edges reach from here on, or else the source's depth.
  int low;
  int second_low;
  int below = kNone;  // The next back edge down in its interval.
  int pairs_before = 0;
};

// Back edges that must share a side, chained from the one that ends highest.
struct Interval {
  int lowest = kNone;
  int highest = kNone;

  bool empty() const { return highest == kNone; }
};

// Two intervals that must take opposite sides.
struct ConflictPair {
  Interval left;
  Interval right;
};

class LeftRightTest {
 public:
  explicit LeftRightTest(const Adjacency& graph)
      : graph_(graph),
        depths_(graph.node_count(), kNone),
        parent_arcs_(graph.node_count(), kNone),
        next_(graph.node_count()),
        starts_(graph.node_count() + 1) {}

  bool Run() {
    arcs_.reserve(graph_.edge_count());
    for (int node = 0; node < graph_.node_count(); ++node) {
      if (depths_[node] == kNone) Orient(node);
    }
    SortArcs();
    for (int node = 0; node < graph_.node_count(); ++node) {
      if (depths_[node] == 0 && !Test(node)) return false;
    }
    return true;
  }

 private:
  void Orient(int root) {
    depths_[root] = 0;
    for (int node = root; node != root || next_[node] < graph_.degree(node);) {
      if (next_[node] == graph_.degree(node)) {
        const Arc& finished = arcs_[parent_arcs_[node]];
        PassLowsToParent(finished);
        node = finished.source;
        continue;
      }
      const int other = graph_.neighbors(node)[next_[node]++];
      const int depth = depths_[node];
      if (depths_[other] == kNone) {
        parent_arcs_[other] = static_cast<int>(arcs_.size());
        arcs_.push_back({node, other, depth, depth});
        depths_[other] = depth + 1;
        node = other;
      } else if (depths_[other] < depth - 1) {
        PassLowsToParent(arcs_.emplace_back(node, other, depths_[other], depth));
      }
    }
  }

  void PassLowsToParent(const Arc& arc) {
    if (parent_arcs_[arc.source] == kNone) return;
    Arc& parent = arcs_[parent_arcs_[arc.source]];
    parent.second_low = std::min(parent.second_low, arc.second_low);
    if (arc.low != parent.low) {
      parent.second_low = std::min(parent.second_low, std::max(arc.low, parent.low));
    }
    parent.low = std::min(parent.low, arc.low);
  }

  // Lists each node's arcs from the one that must lie outermost.
  void SortArcs() {
    for (const Arc& arc : arcs_) ++starts_[arc.source];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    sorted_.resize(arcs_.size());
    for (int arc = 0; arc < std::ssize(arcs_); ++arc) sorted_[--starts_[arcs_[arc].source]] = arc;
    for (int node = 0; node < graph_.node_count(); ++node) {
      next_[node] = starts_[node];
      std::ranges::sort(
          sorted_.begin() + starts_[node], sorted_.begin() + starts_[node + 1], {},
          [&](int arc) { return 2 * arcs_[arc].low + (arcs_[arc].second_low < depths_[node]); });
    }
  }

  bool Test(int root) {
    for (int node = root; node != root || next_[node] < starts_[node + 1];) {
      const bool finished = next_[node] == starts_[node + 1];
      const int index = finished ? parent_arcs_[node] : sorted_[next_[node]++];
      Arc& arc = arcs_[index];
      if (finished) {
        node = arc.source;
        DropBackEdgesTo(depths_[node]);
      } else {
        arc.pairs_before = static_cast<int>(pairs_.size());
        if (parent_arcs_[arc.target] == index) {
          node = arc.target;
          continue;
        }
        pairs_.push_back({.right = {index, index}});
      }
      const bool outermost = index == sorted_[starts_[node]];
      if (!outermost && arc.low < depths_[node] && !Constrain(arc)) return false;
    }
    return true;
  }

  // Puts an arc's back edges on one side, and those of earlier siblings that they would cross on
  // the other.
  bool Constrain(const Arc& arc) {
    ConflictPair merged;
    for (; std::ssize(pairs_) > arc.pairs_before; pairs_.pop_back()) {
      auto& [left, right] = pairs_.back();
      if (!left.empty() && !right.empty()) return false;
      const Interval& side = left.empty() ? right : left;
      if (arcs_[side.lowest].low > arcs_[parent_arcs_[arc.source]].low) Extend(merged.right, side);
    }
    const auto crosses = [&](const Interval& side) {
      return !side.empty() && arcs_[side.highest].low > arc.low;
    };
    for (; crosses(pairs_.back().left) || crosses(pairs_.back().right); pairs_.pop_back()) {
      auto& [left, right] = pairs_.back();
      if (crosses(right)) std::swap(left, right);
      if (crosses(right)) return false;
      Extend(merged.left, left);
      Extend(merged.right, right);
    }
    if (!merged.left.empty() || !merged.right.empty()) pairs_.push_back(merged);
    return true;
  }

  void Extend(Interval& upper, const Interval& lower) {
    if (lower.empty()) return;
    (upper.empty() ? upper.highest : arcs_[upper.lowest].below) = lower.highest;
    upper.lowest = lower.lowest;
  }

  void DropBackEdgesTo(int depth) {
    for (; !pairs_.empty(); pairs_.pop_back()) {
      auto& [left, right] = pairs_.back();
      for (Interval* side : {&left, &right}) {
        while (!side->empty() && arcs_[side->highest].low == depth) {
          side->highest = arcs_[side->highest].below;
        }
      }
      if (!left.empty() || !right.empty()) return;
    }
  }

  const Adjacency& graph_;
  std::vector<int> depths_;
  std::vector<int> parent_arcs_;
  std::vector<int> next_;    // Each node's place in its list during a search.
  std::vector<int> starts_;  // Of each node's arcs in sorted_.
  std::vector<Arc> arcs_;
  std::vector<int> sorted_;
  std::vector<ConflictPair> pairs_;
};

}  // namespace

bool IsPlanar(const Adjacency& graph) {
  const bool breaks_eulers_bound =
      graph.node_count() > 2 && graph.edge_count() > 3 * graph.node_count() - 6;
  return !breaks_eulers_bound && LeftRightTest(graph).Run();
}

}  // namespace graphkiln
