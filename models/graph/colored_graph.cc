#include "models/graph/colored_graph.h"

#include <algorithm>
#include <string>

#include "models/kernels/random.h"

namespace graphkiln {
namespace {

// Checkpoints store hashes of the colours, so none of the arithmetic here may change.
enum Salt : uint64_t { kName = 1, kEdge, kMiddle, kEnd };

// The sum of the hashes of each item's labels. The empty name is no label.
std::vector<uint64_t> LabelColors(const v1::Labels& labels, int items) {
  std::vector<uint64_t> colors(items);
  if (labels.codes().empty()) return colors;
  std::vector<uint64_t> hashes;
  for (const std::string& name : labels.names()) {
    uint64_t& hash = hashes.emplace_back(name.empty() ? 0 : Mix64(kName));
    for (const unsigned char byte : name) hash = Mix64(hash + byte);
  }
  auto code = labels.codes().begin();
  for (int item = 0; item < items; ++item) {
    for (int left = labels.counts().empty() ? 1 : labels.counts(item); left > 0; --left) {
      colors[item] += hashes[*code++];
    }
  }
  return colors;
}

// Two linked nodes, and the colour of the edge that leaves each: 0 if there is none.
struct Dyad {
  Edge nodes;
  uint64_t forward;
  uint64_t backward;
};

std::vector<Dyad> Dyads(const Graph& graph, const Aspects& aspects) {
  const std::vector<uint64_t> labels = LabelColors(
      aspects.edge_labels ? graph.edge_labels() : v1::Labels::default_instance(), EdgeCount(graph));
  std::vector<Dyad> halves;
  halves.reserve(labels.size());
  for (int edge = 0; edge < EdgeCount(graph); ++edge) {
    const auto [source, target] = EdgeAt(graph, edge);
    const uint64_t color = labels[edge] + kEdge;
    const uint64_t reverse = aspects.direction ? 0 : color;
    if (source < target) halves.push_back({{source, target}, color, reverse});
    if (source > target) halves.push_back({{target, source}, reverse, color});
  }
  std::ranges::sort(halves, {}, &Dyad::nodes);
  std::vector<Dyad> dyads;
  dyads.reserve(halves.size());
  for (const Dyad& half : halves) {
    if (dyads.empty() || dyads.back().nodes != half.nodes) dyads.push_back(half);
    dyads.back().forward = std::max(dyads.back().forward, half.forward);
    dyads.back().backward = std::max(dyads.back().backward, half.backward);
  }
  return dyads;
}

// Fills in `colors`, and returns the graph that they belong to.
Adjacency Recast(const Graph& graph, const Aspects& aspects, std::vector<uint64_t>& colors) {
  if (!aspects.direction && !aspects.node_labels && !aspects.edge_labels) return Adjacency(graph);
  colors = LabelColors(aspects.node_labels ? graph.node_labels() : v1::Labels::default_instance(),
                       graph.node_count());
  if (!aspects.direction && !aspects.edge_labels) return Adjacency(graph);
  std::vector<uint32_t> ends;
  for (const auto& [nodes, forward, backward] : Dyads(graph, aspects)) {
    ends.push_back(nodes.source);
    const auto pass_through = [&](Salt role, uint64_t color) {
      ends.insert(ends.end(), 2, colors.size());
      colors.push_back(Mix64(Mix64(role) + color));
    };
    if (forward != backward) {
      pass_through(kEnd, forward);
      pass_through(kEnd, backward);
    } else if (forward != kEdge) {
      pass_through(kMiddle, forward);
    }
    ends.push_back(nodes.target);
  }
  return {static_cast<int>(colors.size()), ends};
}

}  // namespace

Aspects Aspects::Of(std::span<const Graph> graphs) {
  Aspects aspects = {false, false, false};
  for (const Graph& graph : graphs) {
    aspects.direction |= graph.directed();
    aspects.node_labels |= !graph.node_labels().codes().empty();
    aspects.edge_labels |= !graph.edge_labels().codes().empty();
  }
  return aspects;
}

ColoredGraph::ColoredGraph(const Graph& graph, const Aspects& aspects)
    : adjacency(Recast(graph, aspects & Aspects::Of({&graph, 1}), colors)) {}

}  // namespace graphkiln
