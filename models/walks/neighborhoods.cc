#include "models/walks/neighborhoods.h"

#include <algorithm>
#include <utility>

namespace graphkiln::walks {

Neighborhoods::Neighborhoods(const IndexedGraph& graph, const EdgeRules& rules) {
  const bool weighted = rules.weighted && graph.weighted();
  targets_.reserve(graph.edge_count() * (rules.both_ways ? 2 : 1));
  if (weighted) totals_.reserve(targets_.capacity());
  NeighborScratch scratch;
  std::vector<std::pair<uint32_t, float>> arcs;
  const auto gather = [&](uint32_t node, Direction direction) {
    const Neighbors neighbors = graph.NeighborsOf(node, direction, scratch);
    for (size_t i = 0; i < neighbors.size(); ++i) {
      const float weight = neighbors.weight(i);
      if (neighbors.nodes[i] != node && rules.Allow(weight)) {
        arcs.emplace_back(neighbors.nodes[i], weight);
      }
    }
  };
  for (uint32_t node = 0; node < graph.node_count(); ++node) {
    arcs.clear();
    gather(node, Direction::kOut);
    if (graph.directed() && rules.both_ways) {
      gather(node, Direction::kIn);
      std::ranges::sort(arcs);
    }
    for (const auto& [target, weight] : arcs) {
      Append(target, weighted ? std::optional<double>(weight) : std::nullopt);
    }
    starts_.push_back(targets_.size());
  }
}

void Neighborhoods::Append(uint32_t target, std::optional<double> weight) {
  const bool first = targets_.size() == starts_.back();
  if (first || targets_.back() != target) {
    targets_.push_back(target);
    if (weight) totals_.push_back(first ? 0 : totals_.back());
  }
  if (weight) totals_.back() += *weight;
}

Neighborhoods Neighborhoods::Without(std::span<const Edge> edges) const {
  std::vector<bool> gone(arc_count());
  for (const auto [a, b] : edges) {
    for (const auto [from, to] : {Edge{a, b}, Edge{b, a}}) {
      if (const auto index = IndexOf(from, to)) gone[starts_[from] + *index] = true;
    }
  }
  Neighborhoods rest;
  rest.targets_.reserve(targets_.size());
  rest.totals_.reserve(totals_.size());
  for (uint32_t node = 0; node < node_count(); ++node) {
    for (uint32_t i = 0; i < degree(node); ++i) {
      if (gone[starts_[node] + i]) continue;
      rest.Append(Of(node)[i], totals_.empty() ? std::nullopt : std::optional(Weight(node, i)));
    }
    rest.starts_.push_back(rest.targets_.size());
  }
  return rest;
}

Edge Neighborhoods::Arc(size_t index) const {
  const auto after = std::ranges::upper_bound(starts_, index);
  return {static_cast<uint32_t>(after - starts_.begin() - 1), targets_[index]};
}

std::vector<uint32_t> Neighborhoods::NodesWithArcs() const {
  std::vector<uint32_t> nodes;
  for (uint32_t node = 0; node < node_count(); ++node) {
    if (degree(node) > 0) nodes.push_back(node);
  }
  return nodes;
}

std::optional<uint32_t> Neighborhoods::IndexOf(uint32_t node, uint32_t neighbor) const {
  const std::span<const uint32_t> neighbors = Of(node);
  const auto found = std::ranges::lower_bound(neighbors, neighbor);
  if (found == neighbors.end() || *found != neighbor) return std::nullopt;
  return found - neighbors.begin();
}

uint32_t Neighborhoods::DrawByWeight(uint32_t node, Random& random) const {
  const std::span totals(&totals_[starts_[node]], degree(node) - 1);
  return Of(
      node)[std::ranges::upper_bound(totals, random.Uniform() * Strength(node)) - totals.begin()];
}

}  // namespace graphkiln::walks
