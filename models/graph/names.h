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

// A model may also be named as NAME@ALIAS. That stays whole in a request, for the server to follow.

struct AliasedName {
  std::string_view name;
  std::string_view alias;  // Empty if there is none.
};

AliasedName SplitAlias(std::string_view text);
// An alias is a name that begins with a letter, so it can't be taken for a version.
absl::Status ValidateAlias(std::string_view field, std::string_view alias);
// Checks NAME or NAME@ALIAS.
absl::Status ValidateModelName(std::string_view field, std::string_view text);
// Reads NAME, NAME@VERSION or NAME@ALIAS.
absl::StatusOr<VersionedName> ParseModelName(std::string_view field, std::string_view text);

}  // namespace graphkiln
