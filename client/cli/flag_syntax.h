#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/cli/option_flags.h"

namespace graphkiln {

// What a user may type for a field, and its translation into Protobuf's text format.
struct Syntax {
  std::string name;
  std::string expected;
  std::optional<std::string> (*translate)(const Field&, std::string_view);
};

// Of one item, if the field is a list or a map.
Syntax SyntaxOf(const Field& field);

// "time-budget" for TIME_BUDGET.
std::string Dashed(std::string_view name);

}  // namespace graphkiln
