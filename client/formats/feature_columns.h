// Decides which columns of a table are features, and which of those hold categories.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "client/formats/network.h"
#include "client/formats/node_table.h"

namespace graphkiln {

struct FeatureColumn {
  int position;
  std::map<std::string, uint32_t, std::less<>> categories;  // Their codes. Empty for numbers.
};

// Of a joined table: the columns asked for, or else all that have no other use.
absl::StatusOr<std::vector<FeatureColumn>> ChooseFeatureColumns(const NodeTable& table,
                                                                const NetworkFiles& files,
                                                                Notes& notes);

// Whether the table has every one of `files.model_columns`, and there is one.
bool HasModelColumns(const NodeTable& table, const NetworkFiles& files);

}  // namespace graphkiln
