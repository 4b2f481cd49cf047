#include "models/indexed/segment_builder.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "models/graph/status_macros.h"
#include "models/indexed/memory.h"

namespace graphkiln {
namespace {

// For an array of a segment that nobody else has seen yet.
template <typename T>
std::span<T> Writable(std::span<const T> array) {
  return {const_cast<T*>(array.data()), array.size()};
}

}  // namespace

// Fills the arrays of a new segment, which start as zeros.
class SegmentBuilder {
 public:
  static absl::StatusOr<Segment> Allocate(const SegmentHeader& header, const SegmentPlan& plan) {
    const size_t size = Segment::SizeFor(header);
    const std::shared_ptr<void> block = AllocateZeros(size);
    if (block == nullptr) {
      return absl::ResourceExhaustedError(
          absl::StrCat("there is no room for the graph's index of ", size >> 20, " MiB"));
    }
    std::memcpy(block.get(), &header, sizeof(header));
    GK_ASSIGN_OR_RETURN(Segment segment,
                        Segment::View({static_cast<const char*>(block.get()), size}, block));
    std::ranges::copy(plan.columns, Writable(segment.columns_).begin());
    std::ranges::copy(plan.graph_bounds, Writable(segment.graph_bounds_).begin());
    return segment;
  }

  static void FillIds(const Segment& segment, absl::FunctionRef<void(IdVisitor)> ids) {
    uint32_t index = 0;
    ids([&](std::string_view id, uint64_t hash) {
      const uint64_t start = segment.id_starts_[index];
      std::ranges::copy(id, Writable(segment.id_text_).begin() + start);
      Writable(segment.id_hashes_)[index] = hash;
      Writable(segment.id_starts_)[++index] = start + id.size();
      Writable(segment.id_slots_)[segment.SlotOf(id)] = index;
    });
  }

  static void FillFeatures(const Segment& segment, absl::FunctionRef<void(RowVisitor)> features) {
    size_t filled = 0;
    size_t rows = 0;
    features([&](FeatureRow row) {
      std::ranges::copy(row.values, Writable(segment.feature_values_).begin() + filled);
      if (segment.header_.kind.sparse_features) {
        std::ranges::copy(row.columns, Writable(segment.feature_columns_).begin() + filled);
        Writable(segment.feature_starts_)[++rows] = filled + row.values.size();
      }
      filled += row.values.size();
    });
  }

  // A counting sort, in place: `starts` first holds each row's size, and then its moving end.
  static void FillEdges(const Segment& segment, absl::FunctionRef<void(EdgeVisitor)> edges) {
    const GraphKind kind = segment.header_.kind;
    const auto for_each_entry = [&](auto visit) {
      edges([&](Edge edge, float weight) {
        visit(segment.lists(Direction::kOut), edge.source, edge.target, weight);
        if (!kind.directed && edge.source == edge.target) return;
        visit(segment.lists(Direction::kIn), edge.target, edge.source, weight);
      });
    };
    const auto all_lists = std::span(segment.lists_).first(kind.directed ? 2 : 1);

    for_each_entry([&](const Segment::Lists& lists, uint32_t node, uint32_t, float) {
      const uint32_t row = segment.RowOf(node);
      if (!segment.row_keys_.empty()) Writable(segment.row_keys_)[row] = node + 1;
      ++Writable(lists.starts)[row + 1];
    });
    for (const Segment::Lists& lists : all_lists) {
      const std::span<uint32_t> starts = Writable(lists.starts);
      std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint32_t{0});
    }
    for_each_entry([&](const Segment::Lists& lists, uint32_t node, uint32_t other, float weight) {
      const uint32_t at = Writable(lists.starts)[segment.RowOf(node) + 1]++;
      Writable(lists.nodes)[at] = other;
      if (kind.weighted) Writable(lists.weights)[at] = weight;
    });
    for (const Segment::Lists& lists : all_lists) SortRows(lists, kind.weighted);
  }

 private:
  static void SortRows(const Segment::Lists& lists, bool weighted) {
    const std::span<uint32_t> nodes = Writable(lists.nodes);
    std::vector<uint64_t> entries;  // A node above a weight's bits.
    for (size_t row = 0; row + 1 < lists.starts.size(); ++row) {
      const uint32_t begin = lists.starts[row];
      const uint32_t end = lists.starts[row + 1];
      if (!weighted) {
        std::sort(nodes.begin() + begin, nodes.begin() + end);
        continue;
      }
      entries.clear();
      for (uint32_t at = begin; at < end; ++at) {
        entries.push_back(uint64_t{nodes[at]} << 32 | std::bit_cast<uint32_t>(lists.weights[at]));
      }
      std::ranges::sort(entries);
      double strength = 0;
      for (uint32_t at = begin; const uint64_t entry : entries) {
        nodes[at] = entry >> 32;
        strength += Writable(lists.weights)[at++] = std::bit_cast<float, uint32_t>(entry);
      }
      Writable(lists.strengths)[row] = strength;
    }
  }
};

absl::StatusOr<Segment> BuildSegment(const SegmentPlan& plan,
                                     absl::FunctionRef<void(IdVisitor)> ids,
                                     absl::FunctionRef<void(RowVisitor)> features,
                                     absl::FunctionRef<void(EdgeVisitor)> edges) {
  SegmentHeader header{.kind = plan.kind,
                       .first_node = plan.first_node,
                       .node_count = plan.node_count,
                       .fingerprint = plan.fingerprint,
                       .column_bytes = plan.columns.size(),
                       .graph_bounds = plan.graph_bounds.size()};
  const uint64_t nodes = plan.node_count;
  if (!plan.numbered) {
    header.id_slots = std::bit_ceil(2 * nodes);
    ids([&](std::string_view id, uint64_t /*hash*/) { header.id_bytes += id.size(); });
  }
  if (plan.kind.sparse_features) {
    features([&](FeatureRow row) { header.feature_values += row.values.size(); });
  } else {
    header.feature_values = nodes * plan.kind.feature_width;
  }
  edges([&](Edge edge, float /*weight*/) {
    ++header.edge_count;
    header.self_loops += edge.source == edge.target;
  });
  // A table that is at most half full, where that is smaller than a row for every node.
  const uint64_t slots = std::bit_ceil(4 * header.edge_count);
  if (plan.first_node > 0 && slots < plan.first_node + nodes) header.row_slots = slots;

  GK_ASSIGN_OR_RETURN(Segment segment, SegmentBuilder::Allocate(header, plan));
  if (!plan.numbered) SegmentBuilder::FillIds(segment, ids);
  if (header.feature_values > 0) SegmentBuilder::FillFeatures(segment, features);
  SegmentBuilder::FillEdges(segment, edges);
  return segment;
}

}  // namespace graphkiln
