#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "models/graph/graph.h"

namespace graphkiln {

inline constexpr uint32_t kMaxNodes = 100'000'000;
inline constexpr int kMaxEdges = 200'000'000;
// For one column of features. Its list must fit in a chunk.
inline constexpr int kMaxCategories = 100'000;
inline constexpr size_t kMaxCategoryBytes = size_t{2} << 20;

// Checks everything that graph.proto promises, and the limits above. All other code assumes that
// its graphs have passed. Self-loops, repeated edges and a graph with no node are valid.
absl::Status ValidateGraph(const Graph& graph);

// For an error: the column's name in quotes, or else its number.
std::string FeatureColumnName(const v1::Features& features, uint32_t column);

}  // namespace graphkiln
