// A table on its way to a file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace graphkiln {

struct Column {
  // An empty text is a missing value. Whatever the texts view must outlive the column.
  using Texts = std::vector<std::string_view>;
  using Integers = std::vector<int64_t>;
  using Floats = std::vector<float>;

  std::string name;
  std::variant<Texts, Integers, Floats> values;
};

// At least one, and all of one length.
using Columns = std::vector<Column>;

// With a header, and with cells quoted by QuoteCell.
std::string ColumnsAsText(const Columns& columns, char delimiter);

}  // namespace graphkiln
