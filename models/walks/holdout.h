#pragma once

#include <span>
#include <vector>

#include "models/kernels/random.h"
#include "models/kernels/table.h"
#include "models/walks/neighborhoods.h"
#include "models/walks/sides.h"

namespace graphkiln::walks {

// How well scores put held-out edges above pairs that aren't edges. Ties count half.
struct Ranking {
  double auc;
  // The mean logarithm of an edge's rank among 1,000 such pairs: 0 at best, and 5.9 by chance.
  // Unlike AUC, it is decided near the top, where recommendations come from.
  double log_rank;
};

// Edges that are kept out of training, and unlinked pairs to compare them with.
class Holdout {
 public:
  Holdout() = default;

  // Takes up to `count` edges, but never one that would cut a component in two. So it is empty for
  // a forest, and also if nearly every pair is linked. `links` go both ways.
  Holdout(const Neighborhoods& links, const Sides& sides, size_t count, Random random);

  bool empty() const { return edge_count_ == 0; }
  std::span<const Edge> edges() const { return pairs().first(edge_count_); }
  // The edges, and then the unlinked pairs.
  std::span<const Edge> pairs() const { return pairs_; }

  // Each pair's inner product.
  std::vector<float> Scores(const kernels::Table& vectors) const;
  // Both are NaN if a score isn't finite.
  Ranking Rank(std::vector<float> scores) const;

 private:
  std::vector<Edge> pairs_;
  size_t edge_count_ = 0;
};

}  // namespace graphkiln::walks
