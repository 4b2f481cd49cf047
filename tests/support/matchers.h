#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "models/graph/status_macros.h"

namespace graphkiln {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// Matches a Status or StatusOr with this code, whose message holds this text.
MATCHER_P2(FailsWith, code, text, "") {
  const absl::Status status = StatusOf(arg);
  *result_listener << "which is " << status;
  return status.code() == code && status.message().find(text) != std::string::npos;
}

// Matches a Protobuf message that has no map field.
MATCHER_P(EqualsProto, expected, "") {
  return arg.SerializeAsString() == expected.SerializeAsString();
}

}  // namespace graphkiln

#define EXPECT_OK(expression) EXPECT_EQ(::graphkiln::StatusOf(expression), ::absl::OkStatus())
#define ASSERT_OK(expression) ASSERT_EQ(::graphkiln::StatusOf(expression), ::absl::OkStatus())

#define ASSERT_OK_AND_ASSIGN(target, expression) \
  ASSERT_OK_AND_ASSIGN_VIA(GK_CONCAT(gk_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define ASSERT_OK_AND_ASSIGN_VIA(result, target, expression) \
  auto result = (expression);                                \
  ASSERT_OK(result);                                         \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
