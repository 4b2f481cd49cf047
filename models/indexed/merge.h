// Keeps a stack of layers short, at a cost for each byte that is logarithmic in the stack's size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "models/indexed/segment.h"

namespace graphkiln {

// Given the layers' sizes in bytes, the oldest first, how many stay as they are. The rest, at least
// the last, are to become one.
size_t LayersToKeep(std::span<const uint64_t> sizes);

// Merges a graph's last segments by that rule, but never the first `settled`.
absl::Status MergeLastSegments(std::vector<Segment>& segments, size_t settled);

}  // namespace graphkiln
