#include "models/walks/popularity.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace graphkiln::walks {
namespace {

// A longer list of neighbours is sampled.
constexpr size_t kMostLookups = 256;
// Contacts are scaled up to the edges' total, but by no more than this.
constexpr double kMostEdgesInContact = 3;
// None is lower: a held-out edge is never a bridge, which is what popularity best foretells.
constexpr std::array kWeights = {0.6F, 0.72F, 0.86F, 1.03F, 1.25F};
// For the same reason, fewer held-out edges than this aren't trusted to choose the lowest.
constexpr size_t kEnoughEdges = 250;

// About how many of these nodes bear the mark.
double CountMarked(std::span<const uint32_t> nodes, std::span<const uint32_t> marks,
                   uint32_t mark) {
  const size_t stride = (nodes.size() + kMostLookups - 1) / kMostLookups;
  size_t marked = 0;
  for (size_t i = 0; i < nodes.size(); i += stride) marked += marks[nodes[i]] == mark;
  return marked * stride;
}

// Each node's edges, of which one counts for less the more neighbours its ends share, against what
// their degrees would give by chance: the authors of one paper have many links, but met only once.
std::vector<float> NewContacts(const Neighborhoods& links) {
  const uint32_t nodes = links.node_count();
  double chance = 0;  // Of shared neighbours, for two ends of degree 1.
  for (uint32_t node = 0; node < nodes; ++node) {
    chance += std::pow(static_cast<double>(links.degree(node)) / links.arc_count(), 2);
  }
  std::vector<float> contacts(nodes);
  std::vector<uint32_t> marks(nodes, nodes);
  for (uint32_t node = 0; node < nodes; ++node) {
    for (const uint32_t neighbor : links.Of(node)) marks[neighbor] = node;
    for (const uint32_t neighbor : links.Of(node)) {
      // Each edge once, reading the shorter list.
      if (std::pair(links.degree(neighbor), neighbor) > std::pair(links.degree(node), node))
        continue;
      const double shared = CountMarked(links.Of(neighbor), marks, node);
      const double expected = chance * links.degree(node) * links.degree(neighbor);
      const float novelty = std::pow(1 + shared / (1 + expected), -1.5);
      contacts[node] += novelty;
      contacts[neighbor] += novelty;
    }
  }
  return contacts;
}

std::vector<float> Popularity(const TrainingGraph& graph) {
  const Neighborhoods& links = graph.links();
  const Sides& sides = graph.sides();
  std::vector<float> popularity = NewContacts(links);
  const double total = std::accumulate(popularity.begin(), popularity.end(), 0.0);
  const double scale = std::min(links.arc_count() / total, kMostEdgesInContact);
  for (float& value : popularity) value = std::log1p(scale * value);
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
  const auto weights = std::span(kWeights).subspan(holdout.edges().size() < kEnoughEdges ? 1 : 0);
  float best = weights.front();
  if (holdout.empty()) return best;
  const std::vector<float> plain = holdout.Scores(vectors);
  double least = std::numeric_limits<double>::infinity();
  for (const float weight : weights) {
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

void WritePopularity(const TrainingGraph& graph, int column, kernels::Table& vectors) {
  const std::vector<float> popularity = Popularity(graph);
  const float weight = BestWeight(graph.holdout(), vectors, popularity);
  for (size_t node = 0; node < vectors.size(); ++node) {
    vectors[node][column] = weight * popularity[node];
  }
}

}  // namespace graphkiln::walks
