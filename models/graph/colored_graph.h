#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "models/graph/adjacency.h"

namespace graphkiln {

// What tells graphs apart beside their structure.
struct Aspects {
  // Those that any of the graphs has.
  static Aspects Of(std::span<const Graph> graphs);

  Aspects operator&(const Aspects& other) const {
    return {direction && other.direction, node_labels && other.node_labels,
            edge_labels && other.edge_labels};
  }

  bool direction = true;
  bool node_labels = true;
  bool edge_labels = true;
};

// A graph's labels and direction, recast as the colours of an undirected graph's nodes, so that two
// graphs are the same exactly if these are isomorphic. A labelled or one-way edge becomes a path
// through extra nodes.
//
// Labels count by name, and two opposite edges with the same label count as one undirected edge.
// Self-loops, ids, weights, features and the label of the whole graph don't count.
struct ColoredGraph {
  explicit ColoredGraph(Adjacency plain) : adjacency(std::move(plain)) {}
  explicit ColoredGraph(const Graph& graph, const Aspects& aspects = {});

  bool operator==(const ColoredGraph&) const = default;

  // Empty if the graph has none of the aspects, which is the same as all 0.
  std::vector<uint64_t> colors;
  Adjacency adjacency;
};

}  // namespace graphkiln
