#include "models/walks/holdout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/container/flat_hash_set.h"
#include "models/kernels/tables.h"

namespace graphkiln::walks {
namespace {

constexpr size_t kDecoysForEachEdge = 200;
constexpr size_t kMostDecoys = 100'000;
constexpr double kRankedAmong = 1000;

class DisjointSets {
 public:
  explicit DisjointSets(uint32_t size) : parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  // False if they were in one set already.
  bool Join(uint32_t a, uint32_t b) {
    a = Find(a);
    b = Find(b);
    parents_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

 private:
  uint32_t Find(uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  std::vector<uint32_t> parents_;
};

std::vector<Edge> DrawEdges(const Neighborhoods& links, size_t tries, Random& random) {
  std::vector<Edge> edges;
  absl::flat_hash_set<std::pair<uint32_t, uint32_t>> drawn;
  for (; tries > 0; --tries) {
    const Edge edge = links.Arc(random.Below(static_cast<int>(links.arc_count())));
    if (drawn.emplace(std::minmax(edge.source, edge.target)).second) edges.push_back(edge);
  }
  return edges;
}

std::vector<Edge> DrawSpareEdges(const Neighborhoods& links, size_t count, Random& random) {
  const std::vector<Edge> drawn = DrawEdges(links, count + count / 2, random);
  const Neighborhoods rest = links.Without(drawn);
  DisjointSets components(links.node_count());
  for (uint32_t node = 0; node < rest.node_count(); ++node) {
    for (const uint32_t neighbor : rest.Of(node)) {
      if (neighbor < node) components.Join(node, neighbor);
    }
  }
  std::vector<Edge> spare;
  for (const Edge edge : drawn) {
    if (!components.Join(edge.source, edge.target) && spare.size() < count) spare.push_back(edge);
  }
  return spare;
}

}  // namespace

Holdout::Holdout(const Neighborhoods& links, const Sides& sides, size_t count, Random random) {
  if (count == 0) return;
  pairs_ = DrawSpareEdges(links, count, random);
  edge_count_ = pairs_.size();
  for (size_t i = 0; i < std::min(kDecoysForEachEdge * edge_count_, kMostDecoys); ++i) {
    // Either end of an edge, or in a bipartite graph its source, asks for a partner.
    const Edge edge = pairs_[random.Below(static_cast<int>(edge_count_))];
    const bool flip = sides.bipartite() ? sides.Of(edge.source) == 1 : i % 2 == 1;
    const uint32_t source = flip ? edge.target : edge.source;
    const uint32_t target = sides.DrawPartner(source, random);
    if (source != target && !links.Has(source, target)) pairs_.push_back({source, target});
  }
  if (pairs_.size() == edge_count_) *this = {};
}

std::vector<float> Holdout::Scores(const kernels::Table& vectors) const {
  std::vector<float> scores;
  scores.reserve(pairs_.size());
  for (const auto [source, target] : pairs_) {
    scores.push_back(kernels::Dot(vectors[source], vectors[target], vectors.width()));
  }
  return scores;
}

Ranking Holdout::Rank(std::vector<float> scores) const {
  if (!std::ranges::all_of(scores, [](float x) { return std::isfinite(x); })) return {NAN, NAN};
  const std::span<float> decoys = std::span(scores).subspan(edge_count_);
  std::ranges::sort(decoys);
  Ranking sum{};
  for (const float score : std::span(scores).first(edge_count_)) {
    const auto ties = std::ranges::equal_range(decoys, score);
    const double above = ((decoys.end() - ties.end()) + 0.5 * ties.size()) / decoys.size();
    sum.auc += 1 - above;
    sum.log_rank += std::log1p(kRankedAmong * above);
  }
  return {sum.auc / edge_count_, sum.log_rank / edge_count_};
}

}  // namespace graphkiln::walks
