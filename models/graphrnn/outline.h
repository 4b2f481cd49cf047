// A graph's size, density and clustering in coarse buckets.
//
// A sample draws the outline of a training graph before its first node, and the frontier network
// sees at every step how the graph so far compares with it. That is guidance and no constraint, but
// it keeps small errors from adding up over thousands of choices.
#pragma once

#include <cstdint>

#include "models/graphrnn/buckets.h"

namespace graphkiln::graphrnn {

struct Outline {
  static constexpr int kSizeBits = 3;

  GK_HOST_DEVICE static constexpr Outline Of(int nodes, int64_t edges, int64_t triangles) {
    return {.size = Bucket<kSizeBits>(nodes),
            .density = RatioBucket(2 * edges, nodes),
            .clustering = RatioBucket(6 * triangles, edges)};
  }

  GK_HOST_DEVICE constexpr int fewest_nodes() const { return BucketStart<kSizeBits>(size); }
  GK_HOST_DEVICE constexpr int most_nodes() const { return BucketStart<kSizeBits>(size + 1) - 1; }

  auto operator<=>(const Outline&) const = default;

  int size = 0;
  int density = 0;     // From the mean degree.
  int clustering = 0;  // From the mean number of triangles on an edge.

 private:
  // About 16 log2(1 + a / b).
  GK_HOST_DEVICE static constexpr int RatioBucket(int64_t a, int64_t b) {
    return b == 0 ? 0 : Bucket<4>(static_cast<int>(16 + 16 * a / b)) - 16;
  }
};

}  // namespace graphkiln::graphrnn
