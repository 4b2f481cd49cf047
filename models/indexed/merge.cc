#include "models/indexed/merge.h"

#include <utility>

#include "models/graph/status_macros.h"
#include "models/indexed/segment_builder.h"

namespace graphkiln {
namespace {

void VisitEdges(const Segment& segment, EdgeVisitor visit) {
  for (uint32_t row = 0; row < segment.row_count(); ++row) {
    const Neighbors neighbors = segment.NeighborsAt(row, Direction::kOut);
    for (size_t i = 0; i < neighbors.size(); ++i) {
      const Edge edge{segment.NodeAt(row), neighbors.nodes[i]};
      if (segment.header().kind.directed || edge.source <= edge.target) {
        visit(edge, neighbors.weight(i));
      }
    }
  }
}

absl::StatusOr<Segment> Merge(std::span<const Segment> segments) {
  SegmentPlan plan{.kind = segments.back().header().kind,
                   .first_node = segments.front().header().first_node,
                   .numbered = true};
  for (const Segment& segment : segments) {
    plan.node_count += segment.header().node_count;
    plan.numbered &= segment.numbered();
    plan.fingerprint += segment.header().fingerprint;
    if (!segment.columns().empty()) plan.columns = segment.columns();
  }
  const auto for_each_node = [&](auto visit) {
    for (const Segment& segment : segments) {
      for (uint32_t node = segment.header().first_node; node < segment.end_node(); ++node) {
        visit(segment, node);
      }
    }
  };
  return BuildSegment(
      plan,
      [&](IdVisitor visit) {
        for_each_node([&](const Segment& in, uint32_t at) { visit(in.Id(at), in.IdHash(at)); });
      },
      [&](RowVisitor visit) {
        for_each_node([&](const Segment& in, uint32_t at) { visit(in.FeaturesOf(at)); });
      },
      [&](EdgeVisitor visit) {
        for (const Segment& segment : segments) VisitEdges(segment, visit);
      });
}

}  // namespace

size_t LayersToKeep(std::span<const uint64_t> sizes) {
  // Writing this much again costs less than having one more layer.
  constexpr uint64_t kSmall = 16 << 10;
  size_t kept = sizes.size() - 1;
  for (uint64_t merged = sizes.back(); kept > 0 && sizes[kept - 1] < 2 * merged + kSmall;) {
    merged += sizes[--kept];
  }
  return kept;
}

absl::Status MergeLastSegments(std::vector<Segment>& segments, size_t settled) {
  std::vector<uint64_t> sizes;
  for (const Segment& segment : std::span(segments).subspan(settled)) {
    sizes.push_back(segment.bytes().size());
  }
  const size_t kept = settled + LayersToKeep(sizes);
  if (kept + 1 == segments.size()) return absl::OkStatus();
  GK_ASSIGN_OR_RETURN(segments[kept], Merge(std::span(segments).subspan(kept)));
  segments.erase(segments.begin() + kept + 1, segments.end());
  return absl::OkStatus();
}

}  // namespace graphkiln
