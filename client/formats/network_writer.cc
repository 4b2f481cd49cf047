#include "client/formats/network_writer.h"

#include <numeric>

#include "absl/strings/match.h"
#include "client/formats/graph_tables.h"
#include "client/formats/node_index.h"
#include "client/formats/npy.h"
#include "client/formats/parquet.h"
#include "client/formats/text_file.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

using absl::EndsWithIgnoreCase;

// Each node's row in a matrix.
using Rows = std::vector<uint32_t>;

constexpr uint64_t kMaxDenseCells = uint64_t{1} << 29;

absl::StatusOr<std::string> EncodeTable(const Columns& columns, std::string_view path) {
  if (EndsWithIgnoreCase(path, ".parquet")) return ColumnsAsParquet(columns);
  if (EndsWithIgnoreCase(path, ".csv")) return ColumnsAsText(columns, ',');
  if (EndsWithIgnoreCase(path, ".tsv")) return ColumnsAsText(columns, '\t');
  return Invalid("it must end in .csv, .tsv or .parquet, or for features in .npy or .mtx");
}

absl::StatusOr<Rows> RowsById(const Graph& nodes) {
  Rows rows;
  for (uint32_t node = 0; node < nodes.node_count(); ++node) {
    const std::optional<uint32_t> row = IdAsNumber(NodeId(nodes, node), nodes.node_count());
    if (!row) {
      return Invalid("a matrix's rows belong to the ids 0 to ", nodes.node_count() - 1,
                     ", and a node is ", Excerpt(NodeId(nodes, node)), "; use .csv or .parquet");
    }
    rows.push_back(*row);
  }
  return rows;
}

// Calls visit(row, column, value) for each entry that is stored.
void ForEachEntry(const v1::Features& features, const Rows& rows, auto visit) {
  const bool sparse = !features.row_sizes().empty();
  for (int node = 0, entry = 0; node < rows.size(); ++node) {
    const uint32_t size = sparse ? features.row_sizes(node) : features.width();
    for (uint32_t i = 0; i < size; ++i, ++entry) {
      visit(size_t{rows[node]}, sparse ? features.columns(entry) : i, features.values(entry));
    }
  }
}

absl::StatusOr<std::vector<float>> DenseValues(const v1::Features& features, const Rows& rows) {
  const uint64_t cells = rows.size() * features.width();
  if (!features.row_sizes().empty() && cells > kMaxDenseCells) {
    return Invalid("these sparse features would fill ", cells, " cells, and the limit is ",
                   kMaxDenseCells, "; use .mtx");
  }
  std::vector<float> values(cells);
  ForEachEntry(features, rows, [&](size_t row, uint32_t column, float value) {
    values[row * features.width() + column] += value;
  });
  return values;
}

absl::StatusOr<std::string> EncodeMatrixMarket(const v1::Features& features, const Rows& rows) {
  const bool sparse = !features.row_sizes().empty();
  std::string text = absl::StrCat("%%MatrixMarket matrix ", sparse ? "coordinate" : "array",
                                  " real general\n", rows.size(), " ", features.width());
  if (sparse) {
    absl::StrAppend(&text, " ", features.values_size());
    ForEachEntry(features, rows, [&](size_t row, uint32_t column, float value) {
      absl::StrAppend(&text, "\n", row + 1, " ", column + 1, " ");
      AppendNumber(value, text);
    });
  } else {
    GK_ASSIGN_OR_RETURN(const std::vector<float> values, DenseValues(features, rows));
    for (uint32_t column = 0; column < features.width(); ++column) {
      for (size_t i = column; i < values.size(); i += features.width()) {
        AppendNumber(values[i], text += '\n');
      }
    }
  }
  text += '\n';
  return text;
}

absl::StatusOr<std::string> EncodeMatrix(const Graph& nodes, std::string_view path, Notes& notes) {
  const v1::Features& features = nodes.node_features();
  if (!features.categories().empty()) {
    return Invalid("a matrix can't hold columns of categories; use .csv or .parquet");
  }
  GK_ASSIGN_OR_RETURN(const Rows rows, RowsById(nodes));
  if (!features.column_names().empty()) {
    notes.push_back(absl::StrCat(path, " holds no column names, so features go by position"));
  }
  if (EndsWithIgnoreCase(path, ".mtx")) return EncodeMatrixMarket(features, rows);
  GK_ASSIGN_OR_RETURN(const std::vector<float> values, DenseValues(features, rows));
  return NpyHeader(rows.size(), features.width())
      .append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
}

absl::StatusOr<std::string> EncodeFeatures(Graph& nodes, std::string_view path, Notes& notes) {
  v1::Features& features = *nodes.mutable_node_features();
  if (features.width() == 0) return Invalid("the graph has no node features");
  if (EndsWithIgnoreCase(path, ".npy") || EndsWithIgnoreCase(path, ".mtx")) {
    return EncodeMatrix(nodes, path, notes);
  }
  if (!features.row_sizes().empty()) {
    Rows rows(nodes.node_count());
    std::iota(rows.begin(), rows.end(), 0);
    GK_ASSIGN_OR_RETURN(const std::vector<float> values, DenseValues(features, rows));
    features.mutable_values()->Assign(values.begin(), values.end());
    features.clear_row_sizes();
    features.clear_columns();
  }
  return EncodeTable(FeatureTable(nodes), path);
}

}  // namespace

absl::Status WriteNetwork(Graph graph, GraphWriter edges, const TablePaths& tables, Notes& notes) {
  std::vector<std::unique_ptr<OutputFile>> files;
  const auto write = [&](const std::string& path, const absl::StatusOr<std::string>& bytes) {
    GK_RETURN_IF_ERROR(InContext(bytes.status(), "can't write ", path));
    GK_ASSIGN_OR_RETURN(files.emplace_back(), OutputFile::Create(path));
    return files.back()->Write(*bytes);
  };
  // The tables take their parts out of the graph, and call its nodes what the edges' file does.
  Graph nodes;
  nodes.set_node_count(graph.node_count());
  if (edges.format().holds & kNodeIds) *nodes.mutable_node_ids() = graph.node_ids();
  if (!tables.nodes.empty()) {
    nodes.set_allocated_node_labels(graph.release_node_labels());
    nodes.mutable_node_splits()->Swap(graph.mutable_node_splits());
    GK_RETURN_IF_ERROR(write(tables.nodes, EncodeTable(NodeLabelTable(nodes), tables.nodes)));
  }
  if (!tables.features.empty()) {
    nodes.set_allocated_node_features(graph.release_node_features());
    GK_RETURN_IF_ERROR(write(tables.features, EncodeFeatures(nodes, tables.features, notes)));
  }
  GK_RETURN_IF_ERROR(edges.Add(graph, files.empty() ? 0U : kIsolatedNodes));
  GK_RETURN_IF_ERROR(edges.Finish(&notes));
  for (const auto& file : files) GK_RETURN_IF_ERROR(file->Commit());
  return absl::OkStatus();
}

}  // namespace graphkiln
