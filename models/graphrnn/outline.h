// A graph's size, density and clustering in coarse buckets.
//
// A sample draws the outline of a training graph before its first node, and the frontier network
// sees at every step how the graph so far compares with it. That is guidance and no constraint, but
// it keeps small errors from adding up over thousands of choices.
#pragma once

#include <cmath>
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

  // Added to the logit of ending. Before any learning, it spreads the end evenly over the size's
  // bucket: a network would need many graphs to learn a choice that comes once in each.
  GK_HOST_DEVICE float EndBias(int nodes) const {
    constexpr float kAllButCertain = 20;
    if (size == 0) return 0;
    if (nodes < fewest_nodes()) return -kAllButCertain;
    if (nodes >= most_nodes()) return kAllButCertain;
    return -std::log(static_cast<float>(most_nodes() - nodes));
  }

  auto operator<=>(const Outline&) const = default;

  int size = 0;        // 0 in the blank outline, which says nothing.
  int density = 0;     // From the mean degree.
  int clustering = 0;  // From the mean number of triangles on an edge.

 private:
  // About 16 log2(1 + a / b).
  GK_HOST_DEVICE static constexpr int RatioBucket(int64_t a, int64_t b) {
    return b == 0 ? 0 : Bucket<4>(static_cast<int>(16 + 16 * a / b)) - 16;
  }
};

}  // namespace graphkiln::graphrnn
