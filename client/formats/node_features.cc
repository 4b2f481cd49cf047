#include "client/formats/node_features.h"

#include "absl/strings/match.h"
#include "client/formats/matrix_market.h"
#include "client/formats/npy.h"
#include "client/formats/text_file.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

absl::Status CheckNoneMissing(const std::vector<bool>& has_row, const NodeIndex& nodes) {
  const auto first = std::ranges::find(has_row, false);
  if (first == has_row.end()) return absl::OkStatus();
  return Invalid("it has no row for ", std::ranges::count(has_row, false), " of the ", nodes.size(),
                 " nodes, such as ", Excerpt(nodes.id(first - has_row.begin())),
                 "; every node needs features");
}

bool HasNumbers(const TextTable& table, int column) {
  return std::ranges::any_of(table.sample(), [&](const TextTable::Texts& row) {
    return column < row.size() && table.Number(Cells(row.begin(), row.end()), column).ok();
  });
}

}  // namespace

absl::StatusOr<std::optional<v1::Features>> ReadMatrixFile(const std::string& path) {
  const bool npy = absl::EndsWithIgnoreCase(path, ".npy");
  if (!npy && !absl::EndsWithIgnoreCase(path, ".mtx")) return std::nullopt;
  GK_ASSIGN_OR_RETURN(const std::string bytes, npy ? ReadBytes(path) : ReadText(path));
  GK_ASSIGN_OR_RETURN(v1::Features matrix, npy ? ReadNpy(bytes) : ReadMatrixMarketFeatures(bytes));
  if (matrix.width() == 0 || RowCount(matrix) == 0) return Invalid("the matrix is empty");
  return matrix;
}

uint32_t RowCount(const v1::Features& matrix) {
  return matrix.row_sizes().empty() ? matrix.values_size() / matrix.width()
                                    : matrix.row_sizes_size();
}

absl::StatusOr<v1::Features> FeaturesOfMatrix(const v1::Features& matrix, NodeIndex& nodes,
                                              Notes& notes) {
  const uint32_t rows = RowCount(matrix);
  std::vector<bool> has_row(nodes.size());
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    has_row[node] = IdAsNumber(nodes.id(node), rows).has_value();
  }
  if (const absl::Status status = CheckNoneMissing(has_row, nodes); !status.ok()) {
    return Invalid(status.message(), ". A matrix's rows belong to the ids 0 to ", rows - 1,
                   "; for other ids, give a table with an id column");
  }
  notes.push_back(Match{rows, nodes.size(), nodes.size()}.Describe());
  for (uint32_t row = 0; row < rows; ++row) nodes.Add(absl::StrCat(row));

  const bool sparse = !matrix.row_sizes().empty();
  std::vector<size_t> starts(rows + 1);
  for (uint32_t row = 0; row < rows; ++row) {
    starts[row + 1] = starts[row] + (sparse ? matrix.row_sizes(row) : matrix.width());
  }
  v1::Features features;
  features.set_width(matrix.width());
  features.mutable_values()->Reserve(matrix.values_size());
  for (uint32_t node = 0; node < rows; ++node) {
    const uint32_t row = IdAsNumber(nodes.id(node), rows).value_or(0);
    const auto copy = [&](const auto& from, auto* to) {
      to->Add(from.begin() + starts[row], from.begin() + starts[row + 1]);
    };
    copy(matrix.values(), features.mutable_values());
    if (!sparse) continue;
    copy(matrix.columns(), features.mutable_columns());
    features.add_row_sizes(matrix.row_sizes(row));
  }
  return features;
}

absl::StatusOr<std::vector<int>> FeatureColumns(const NodeTable& table, const NetworkFiles& files,
                                                Notes& notes) {
  std::vector<int> columns;
  for (const std::string& name : files.feature_columns) {
    GK_ASSIGN_OR_RETURN(columns.emplace_back(),
                        table.table().FindColumn("--feature-columns", name));
  }
  if (!columns.empty()) return columns;
  // A label among the features would give a classifier its answers.
  const bool label_is_here = files.features == files.nodes || !ParseNumber(files.label_column);
  const int label = files.label_column.empty() || !label_is_here
                        ? table.Named({"label"})
                        : table.table().FindColumn("", files.label_column).value_or(-1);
  const int split = table.Named({"split"});
  const int index = table.Named({"", "indexlevel0"});  // As pandas saves it.
  for (int column = 0; column < table.table().width(); ++column) {
    if (column == table.id_column()) continue;
    if (column == label || column == split || column == index ||
        !HasNumbers(table.table(), column)) {
      notes.push_back("column " + table.table().ColumnName(column) + " isn't read as a feature");
    } else {
      columns.push_back(column);
    }
  }
  if (columns.empty()) return Invalid("it has no column of features");
  return columns;
}

absl::StatusOr<v1::Features> FeaturesOfTable(const NodeTable& table,
                                             const std::vector<int>& columns,
                                             const NodeIndex& nodes) {
  std::vector<bool> has_row(nodes.size());
  GK_RETURN_IF_ERROR(table.ForEachNode([&](uint32_t node, const Cells& /*row*/) {
    has_row[node] = true;
    return absl::OkStatus();
  }));
  GK_RETURN_IF_ERROR(CheckNoneMissing(has_row, nodes));

  v1::Features features;
  features.set_width(columns.size());
  for (const int column : columns) {
    if (!table.table().header().empty()) features.add_column_names(table.table().header()[column]);
  }
  features.mutable_values()->Resize(nodes.size() * columns.size(), 0);
  std::vector<bool> filled(nodes.size());
  GK_RETURN_IF_ERROR(table.ForEachNode([&](uint32_t node, const Cells& row) {
    float* cell = features.mutable_values()->mutable_data() + node * columns.size();
    for (const int column : columns) {
      const absl::StatusOr<float> value = table.table().Number(row, column);
      if (!value.ok())
        return Invalid(value.status().message(), "; --feature-columns picks columns");
      if (filled[node] && *cell != *value) {
        return Invalid("the id ", Excerpt(nodes.id(node)),
                       " is repeated with another value in column ",
                       table.table().ColumnName(column), "; keep one row");
      }
      *cell++ = *value;
    }
    filled[node] = true;
    return absl::OkStatus();
  }));
  return features;
}

}  // namespace graphkiln
