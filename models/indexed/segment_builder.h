#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "models/graph/graph.h"
#include "models/indexed/segment.h"

namespace graphkiln {

using IdVisitor = absl::FunctionRef<void(std::string_view id, uint64_t hash)>;
using RowVisitor = absl::FunctionRef<void(FeatureRow)>;
using EdgeVisitor = absl::FunctionRef<void(Edge, float weight)>;

struct SegmentPlan {
  GraphKind kind;
  uint32_t first_node = 0;
  uint32_t node_count = 0;
  bool numbered = false;
  uint64_t fingerprint = 0;
  std::string columns;
  std::span<const uint32_t> graph_bounds;
};

// Each function is called more than once, to measure and then to fill, and must visit the same
// things each time: the nodes' ids and features in order, and each edge once.
absl::StatusOr<Segment> BuildSegment(const SegmentPlan& plan,
                                     absl::FunctionRef<void(IdVisitor)> ids,
                                     absl::FunctionRef<void(RowVisitor)> features,
                                     absl::FunctionRef<void(EdgeVisitor)> edges);

// A graph's fingerprint sums its ids' hashes and this for each edge, given its ends' hashes.
inline uint64_t EdgeFingerprint(uint64_t source, uint64_t target, bool directed) {
  return Mix64(source + (directed ? 3 : 1) * target);
}

}  // namespace graphkiln
