// How the ids of a bipartite graph say which side they are on.
#pragma once

#include <algorithm>
#include <string_view>

#include "absl/strings/strip.h"

namespace graphkiln {

inline constexpr std::string_view kSourcePrefix = "source:";
inline constexpr std::string_view kTargetPrefix = "target:";

// The id may begin with its graph's position, as IndexedGraph's do.
inline bool IsTargetId(std::string_view id) {
  id.remove_prefix(std::min(id.size(), id.find_first_not_of("0123456789/")));
  return id.starts_with(kTargetPrefix);
}

// The side's own name for the node.
inline std::string_view WithoutSide(std::string_view id) {
  if (!absl::ConsumePrefix(&id, kSourcePrefix)) absl::ConsumePrefix(&id, kTargetPrefix);
  return id;
}

}  // namespace graphkiln
