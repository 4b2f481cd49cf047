// Early returns for absl::Status, which Abseil itself doesn't ship.
#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define GK_RETURN_IF_ERROR(expression)                                              \
  do {                                                                              \
    if (::absl::Status gk_status = (expression); !gk_status.ok()) return gk_status; \
  } while (false)

// GK_ASSIGN_OR_RETURN(const int value, ReturnsStatusOrInt());
#define GK_ASSIGN_OR_RETURN(target, expression) \
  GK_ASSIGN_OR_RETURN_VIA(GK_CONCAT(gk_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define GK_ASSIGN_OR_RETURN_VIA(result, target, expression) \
  auto result = (expression);                               \
  if (!result.ok()) return std::move(result).status();      \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define GK_CONCAT(a, b) GK_CONCAT_EXPANDED(a, b)
#define GK_CONCAT_EXPANDED(a, b) a##b

namespace graphkiln {

// Puts "context: " before an error's message.
template <typename... Parts>
absl::Status InContext(const absl::Status& status, const Parts&... context) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(context..., ": ", status.message())};
}

}  // namespace graphkiln
