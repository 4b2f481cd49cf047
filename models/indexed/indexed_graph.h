// A graph laid out for looking things up: neighbours by node, nodes by id, and feature rows.
//
// Goals: it can lie in a mapped file and be used in place, and it grows at a cost that follows the
// addition. Non-goals: removing or changing anything, and labels, which serving never reads.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "models/graph/graph.h"
#include "models/indexed/segment.h"

namespace graphkiln {

// Where neighbours are put together if they were added at different times.
struct NeighborScratch {
  std::vector<uint32_t> nodes;
  std::vector<float> weights;
};

// Immutable and thread-safe. Nodes keep their numbers, and added nodes take the next ones.
class IndexedGraph {
 public:
  using Pointer = std::shared_ptr<const IndexedGraph>;

  // Indexes admitted graphs, at least one, as a single graph. They must agree on direction, weights
  // and their features' columns. If there are several, an id is "POSITION/ID".
  static absl::StatusOr<Pointer> Of(std::span<const Graph> graphs);

  // The graph that had these segments().
  static absl::StatusOr<Pointer> FromSegments(std::vector<Segment> segments);

  // This graph and an admitted addition, by the rules of AppendDataset. The two share memory.
  absl::StatusOr<Pointer> With(const Graph& addition) const;

  // The oldest first. Each holds only what it added.
  std::span<const Segment> segments() const { return segments_; }

  uint32_t node_count() const { return bounds_[1]; }
  uint64_t edge_count() const { return edge_count_; }
  uint64_t self_loops() const { return self_loops_; }
  bool directed() const { return kind_.directed; }
  bool weighted() const { return kind_.weighted; }
  bool bipartite() const { return kind_.bipartite; }
  // The first node of each graph that it was made of, and then the node count.
  std::span<const uint32_t> graph_bounds() const;
  // Of its ids, direction and edges, whatever their order and whenever they were added.
  uint64_t fingerprint() const { return fingerprint_; }

  std::optional<uint32_t> Find(std::string_view id) const;
  std::string Id(uint32_t node) const { return SegmentOf(node).Id(node); }
  // Of the id without its graph's position. The same in every build and process.
  uint64_t IdHash(uint32_t node) const { return SegmentOf(node).IdHash(node); }

  // Valid until `scratch` is next used.
  Neighbors NeighborsOf(uint32_t node, Direction direction, NeighborScratch& scratch) const {
    return flat() ? first().NeighborsAt(node, direction)
                  : GatherNeighbors(node, direction, scratch);
  }
  uint32_t Degree(uint32_t node, Direction direction) const {
    if (flat()) return first().DegreeAt(node, direction);
    uint32_t degree = 0;
    for (const Segment& part : segments_) degree += part.DegreeAt(part.RowOf(node), direction);
    return degree;
  }
  // The sum of those edges' weights. It takes as long for a hub as for a leaf.
  float Strength(uint32_t node, Direction direction) const {
    if (flat()) return first().StrengthAt(node, direction);
    float strength = 0;
    for (const Segment& part : segments_) strength += part.StrengthAt(part.RowOf(node), direction);
    return strength;
  }
  // Empty if there is no such edge, and 1 if it has no weight. It searches, and copies nothing.
  std::optional<float> WeightOf(uint32_t source, uint32_t target) const;

  // The width, which is 0 if there are no features, the column names and the categories.
  const v1::Features& feature_columns() const { return *columns_; }
  bool sparse_features() const { return kind_.sparse_features; }
  // Within each segment, dense rows follow each other from an address aligned to 64 bytes.
  FeatureRow FeaturesOf(uint32_t node) const { return SegmentOf(node).FeaturesOf(node); }

 private:
  IndexedGraph(std::vector<Segment> segments, size_t settled,
               std::shared_ptr<const v1::Features> columns);

  bool flat() const { return segments_.size() == 1; }
  const Segment& first() const { return segments_.front(); }
  const Segment& SegmentOf(uint32_t node) const {
    const Segment* segment = segments_.data();
    while (node >= segment->end_node()) ++segment;
    return *segment;
  }
  Neighbors GatherNeighbors(uint32_t node, Direction direction, NeighborScratch& scratch) const;

  std::vector<Segment> segments_;
  size_t settled_;  // How many didn't come from With, which merges only its own.
  std::shared_ptr<const v1::Features> columns_;
  GraphKind kind_;
  std::array<uint32_t, 2> bounds_;
  uint64_t edge_count_ = 0;
  uint64_t self_loops_ = 0;
  uint64_t fingerprint_;
};

}  // namespace graphkiln
