// The names of models and datasets.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace graphkiln {

// Checks the rule in graph_service.proto, which also makes a name safe as a folder's.
// `field` is what the error calls it.
absl::Status ValidateName(std::string_view field, std::string_view name);

struct VersionedName {
  std::string name;
  uint32_t version = 0;  // 0 is the latest.
};

// Reads NAME or NAME@VERSION.
absl::StatusOr<VersionedName> ParseVersionedName(std::string_view field, std::string_view text);

}  // namespace graphkiln
