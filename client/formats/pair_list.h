// A table of pairs of ids, with an edge list's columns. Unlike a graph, it keeps every row as it
// is.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/formats/format.h"

namespace graphkiln {

// Two ids for each pair, and at least one pair. If the file has weights, it leaves out the rows
// below `min_weight`. A first row that could be either a header or a pair is a pair.
absl::StatusOr<std::vector<std::string>> ReadPairList(const std::filesystem::path& path,
                                                      ReadOptions options,
                                                      std::optional<float> min_weight,
                                                      Notes& notes);

}  // namespace graphkiln
