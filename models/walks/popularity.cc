#include "models/walks/popularity.h"

#include <array>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace graphkiln::walks {
namespace {

constexpr size_t kNodesInTurn = 256;
// A node with more pairs of neighbours than this has that many drawn.
constexpr uint64_t kMostPairs = 256;
// None is lower: a held-out edge is never a bridge, which is what popularity best foretells.
constexpr std::array kWeights = {0.6F, 0.72F, 0.86F, 1.03F, 1.25F};

// The share of the pairs of a node's neighbours that are linked.
double Clustering(const Neighborhoods& links, uint32_t node) {
  const std::span<const uint32_t> neighbors = links.Of(node);
  const int degree = static_cast<int>(neighbors.size());
  if (degree < 2) return 0;
  const uint64_t pairs = neighbors.size() * (neighbors.size() - 1) / 2;
  double linked = 0;
  if (pairs <= kMostPairs) {
    for (int a = 0; a < degree; ++a) {
      for (int b = 0; b < a; ++b) linked += links.Has(neighbors[a], neighbors[b]);
    }
    return linked / pairs;
  }
  Random random(node);
  for (uint64_t pair = 0; pair < kMostPairs; ++pair) {
    const int a = static_cast<int>(pair * degree / kMostPairs);
    linked += links.Has(neighbors[a], neighbors[(a + 1 + random.Below(degree - 1)) % degree]);
  }
  return linked / kMostPairs;
}

// The logarithm of Burt's effective size, in which a clique of neighbours counts as one: the
// authors of one paper have many links, but have met others only once.
std::vector<float> Popularity(const TrainingGraph& graph, Team& team) {
  const Neighborhoods& links = graph.links();
  const Sides& sides = graph.sides();
  std::vector<float> popularity(links.node_count());
  team.Share(popularity.size(), kNodesInTurn, [&](int /*member*/, size_t begin, size_t end) {
    for (uint32_t node = begin; node < end; ++node) {
      const double degree = links.degree(node);
      const double clustering = sides.bipartite() ? 0 : Clustering(links, node);
      popularity[node] = std::log1p(degree - (degree - 1) * clustering);
    }
  });
  if (!sides.bipartite()) return popularity;
  // Every source gets their mean, so that each, even one with no link, is steered alike.
  double sum = 0;
  for (const uint32_t node : sides.members(0)) sum += popularity[node];
  for (uint32_t node = 0; node < popularity.size(); ++node) {
    if (sides.Of(node) == 0) popularity[node] = sum / sides.members(0).size();
  }
  return popularity;
}

float BestWeight(const Holdout& holdout, const kernels::Table& vectors,
                 std::span<const float> popularity) {
  float best = kWeights.front();
  if (holdout.empty()) return best;
  const std::vector<float> plain = holdout.Scores(vectors);
  double least = std::numeric_limits<double>::infinity();
  for (const float weight : kWeights) {
    std::vector<float> scores = plain;
    for (size_t i = 0; i < scores.size(); ++i) {
      const auto [source, target] = holdout.pairs()[i];
      scores[i] += weight * popularity[source] * weight * popularity[target];
    }
    if (const double loss = holdout.Rank(std::move(scores)).log_rank; loss < least) {
      least = loss;
      best = weight;
    }
  }
  return best;
}

}  // namespace

void WritePopularity(const TrainingGraph& graph, int column, kernels::Table& vectors, Team& team) {
  const std::vector<float> popularity = Popularity(graph, team);
  const float weight = BestWeight(graph.holdout(), vectors, popularity);
  for (size_t node = 0; node < vectors.size(); ++node) {
    vectors[node][column] = weight * popularity[node];
  }
}

}  // namespace graphkiln::walks
