// A graph laid out for looking things up: neighbours by node, nodes by id, and feature rows.
//
// Goals: it can lie in a mapped file and be used in place, and it grows at a cost that follows the
// addition. Non-goals: removing or changing anything, and labels, which serving never reads.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "models/graph/graph.h"

namespace graphkiln {

// Which end of its edges a node is. An undirected edge counts as both, and a self-loop once.
enum class Direction { kIn, kOut };

struct Neighbors {
  std::span<const uint32_t> nodes;  // Rising, and all different.
  std::span<const float> weights;   // Empty if the graph has none.

  size_t size() const { return nodes.size(); }
  float weight(size_t index) const { return weights.empty() ? 1 : weights[index]; }
};

// Where neighbours are put together if they were added at different times.
struct NeighborScratch {
  std::vector<uint32_t> nodes;
  std::vector<float> weights;
};

struct FeatureRow {
  std::span<const float> values;
  std::span<const uint32_t> columns;  // Of each value, if the features are sparse.
};

// Immutable and thread-safe. Nodes keep their numbers, and added nodes take the next ones.
class IndexedGraph {
 public:
  using Pointer = std::shared_ptr<const IndexedGraph>;

  // Indexes admitted graphs, at least one, as a single graph. They must agree on direction and on
  // their features' columns. If there are several, an id is "POSITION/ID".
  static absl::StatusOr<Pointer> Of(std::span<const Graph> graphs);

  // This graph and an admitted addition, by the rules of AppendDataset. The two share memory.
  absl::StatusOr<Pointer> With(const Graph& addition) const;

  uint32_t node_count() const;
  uint64_t edge_count() const;
  bool directed() const;
  bool weighted() const;
  bool bipartite() const;
  // The first node of each graph that it was made of, and then the node count.
  std::span<const uint32_t> graph_bounds() const;
  // Of its ids, direction and edges, whatever their order and whenever they were added.
  uint64_t fingerprint() const;

  std::optional<uint32_t> Find(std::string_view id) const;
  std::string Id(uint32_t node) const;
  // Of the id without its graph's position. The same in every build and process.
  uint64_t IdHash(uint32_t node) const;

  // Valid until `scratch` is next used.
  Neighbors NeighborsOf(uint32_t node, Direction direction, NeighborScratch& scratch) const;
  uint32_t Degree(uint32_t node, Direction direction) const;
  // The sum of those edges' weights. It takes as long for a hub as for a leaf.
  float Strength(uint32_t node, Direction direction) const;

  // The width, which is 0 if there are no features, the column names and the categories.
  const v1::Features& feature_columns() const;
  bool sparse_features() const;
  // Dense rows follow each other from an address aligned to 64 bytes.
  FeatureRow FeaturesOf(uint32_t node) const;
};

}  // namespace graphkiln
