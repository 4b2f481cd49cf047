// `graphkiln-server import`, by which an operator brings in a model that was trained elsewhere.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "absl/status/statusor.h"

namespace graphkiln {

// Builds a checkpoint from a file that holds a v1::ModelWeights. If it loads, publishes it as the
// name's next version, and returns that. Servers may be running on the store.
absl::StatusOr<uint32_t> ImportModel(const std::filesystem::path& store, std::string_view name,
                                     const std::filesystem::path& file);

}  // namespace graphkiln
