// One layer of an IndexedGraph: some nodes, and some edges among those and earlier nodes.
//
// It is one block of bytes, a header and then flat arrays, and is the same in memory and in a file.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "models/graph/ids.h"

namespace graphkiln {

// Which end of its edges a node is. An undirected edge counts as both, and a self-loop once.
enum class Direction { kIn, kOut };

struct Neighbors {
  std::span<const uint32_t> nodes;  // Rising, and all different.
  std::span<const float> weights;   // Empty if the graph has none.

  size_t size() const { return nodes.size(); }
  float weight(size_t index) const { return weights.empty() ? 1 : weights[index]; }
};

struct FeatureRow {
  std::span<const float> values;
  std::span<const uint32_t> columns;  // Of each value, if the features are sparse.
};

// What the segments of a graph agree on.
struct GraphKind {
  uint32_t feature_width = 0;
  bool sparse_features = false;
  bool directed = false;
  bool weighted = false;  // Except that a segment with no edge may say no.
  bool bipartite = false;
};

struct SegmentHeader {
  GraphKind kind;
  uint32_t first_node = 0;
  uint32_t node_count = 0;
  uint64_t fingerprint = 0;  // Its term of the graph's.
  uint64_t edge_count = 0;
  uint64_t self_loops = 0;
  uint64_t id_slots = 0;  // 0 if each node's id is its number.
  uint64_t id_bytes = 0;
  uint64_t row_slots = 0;  // 0 if each node's row of neighbours has its number.
  uint64_t feature_values = 0;
  uint64_t column_bytes = 0;
  uint64_t graph_bounds = 0;
};

// An immutable view of such a block, which it keeps alive. Copies share the block.
class Segment {
 public:
  static constexpr size_t kAlignment = 64;

  // `bytes` must be aligned, and be what bytes() once gave: only their size is checked.
  static absl::StatusOr<Segment> View(std::string_view bytes, std::shared_ptr<const void> owner);

  std::string_view bytes() const { return bytes_; }
  const SegmentHeader& header() const { return header_; }
  uint32_t end_node() const { return header_.first_node + header_.node_count; }
  bool numbered() const { return header_.id_slots == 0; }
  // A serialised v1::Features with no rows. Empty if this segment doesn't change the columns.
  std::string_view columns() const { return {columns_.data(), columns_.size()}; }
  // Empty unless it is made of several graphs.
  std::span<const uint32_t> graph_bounds() const { return graph_bounds_; }

  // These concern its own nodes alone.

  std::optional<uint32_t> Find(std::string_view id) const;
  std::string Id(uint32_t node) const;
  uint64_t IdHash(uint32_t node) const {
    return numbered() ? HashId(node) : id_hashes_[node - header_.first_node];
  }
  FeatureRow FeaturesOf(uint32_t node) const {
    const size_t row = node - header_.first_node;
    const size_t width = header_.kind.feature_width;
    if (!header_.kind.sparse_features) return {feature_values_.subspan(row * width, width)};
    const size_t size = feature_starts_[row + 1] - feature_starts_[row];
    return {feature_values_.subspan(feature_starts_[row], size),
            feature_columns_.subspan(feature_starts_[row], size)};
  }

  // Any node has a row, which is empty if no edge here touches it. In a graph's first segment, the
  // row of each of its own nodes has that node's number.
  uint32_t RowOf(uint32_t node) const {
    if (row_keys_.empty()) return std::min(node, end_node());
    uint32_t row = HashId(node) & (row_keys_.size() - 1);
    while (row_keys_[row] != 0 && row_keys_[row] != node + 1) {
      row = (row + 1) & (row_keys_.size() - 1);
    }
    return row;
  }
  uint32_t row_count() const { return row_keys_.empty() ? end_node() + 1 : row_keys_.size(); }
  // The row must have a neighbour.
  uint32_t NodeAt(uint32_t row) const { return row_keys_.empty() ? row : row_keys_[row] - 1; }

  uint32_t DegreeAt(uint32_t row, Direction direction) const {
    return lists(direction).starts[row + 1] - lists(direction).starts[row];
  }
  Neighbors NeighborsAt(uint32_t row, Direction direction) const {
    const Lists& all = lists(direction);
    Neighbors found{all.nodes.subspan(all.starts[row], DegreeAt(row, direction))};
    if (header_.kind.weighted) found.weights = all.weights.subspan(all.starts[row], found.size());
    return found;
  }
  float StrengthAt(uint32_t row, Direction direction) const {
    return header_.kind.weighted ? lists(direction).strengths[row] : DegreeAt(row, direction);
  }

 private:
  friend class SegmentBuilder;

  // Compressed sparse rows.
  struct Lists {
    std::span<const uint32_t> starts;
    std::span<const uint32_t> nodes;
    std::span<const float> weights;
    std::span<const float> strengths;
  };

  // The size of a block with this header.
  static size_t SizeFor(const SegmentHeader& header);

  explicit Segment(const SegmentHeader& header) : header_(header) {}

  // Visits each array in order, with its length and its offset. Returns the end of the last.
  size_t LayOut(auto visit);

  const Lists& lists(Direction direction) const { return lists_[static_cast<int>(direction)]; }
  std::string_view IdAt(uint32_t index) const;
  // The slot that holds this id, or else the free one where it belongs.
  size_t SlotOf(std::string_view id) const;

  SegmentHeader header_;
  std::array<Lists, 2> lists_;  // By direction. They are the same if the graph is undirected.
  // The two hash tables probe linearly, and add 1 to what they hold so that 0 is a free slot.
  std::span<const uint32_t> row_keys_;
  std::span<const uint32_t> id_slots_;
  std::span<const uint64_t> id_hashes_;
  std::span<const uint64_t> id_starts_;
  std::span<const char> id_text_;
  std::span<const float> feature_values_;
  std::span<const uint32_t> feature_columns_;
  std::span<const uint64_t> feature_starts_;
  std::span<const char> columns_;
  std::span<const uint32_t> graph_bounds_;
  std::string_view bytes_;
  std::shared_ptr<const void> owner_;
};

}  // namespace graphkiln
