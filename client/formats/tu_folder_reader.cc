#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "client/formats/labels.h"
#include "client/formats/text_file.h"
#include "client/formats/tu_folder.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

namespace fs = std::filesystem;

// Every file of a set is a table of numbers. One that is absent is empty.
struct Table {
  fs::path path;
  size_t width = 0;
  std::vector<double> cells;

  bool empty() const { return cells.empty(); }
  size_t rows() const { return empty() ? 0 : cells.size() / width; }
  std::span<const double> row(size_t index) const {
    return std::span(cells).subspan(index * width, width);
  }
  std::string label(size_t index) const {
    return absl::StrJoin(row(index), ",", [](std::string* out, double cell) {
      absl::StrAppendFormat(out, "%.15g", cell);
    });
  }
};

using RowCheck = absl::FunctionRef<absl::Status(std::span<const double>)>;

absl::Status AddRow(std::string_view line, Table& table) {
  const size_t start = table.cells.size();
  for (const std::string_view cell :
       absl::StrSplit(line, absl::ByAnyChar(", \t"), absl::SkipEmpty())) {
    double& value = table.cells.emplace_back();
    if (!absl::SimpleAtod(cell, &value) || !std::isfinite(static_cast<float>(value))) {
      return absl::InvalidArgumentError(Excerpt(cell) + " isn't a finite number");
    }
  }
  const size_t width = table.cells.size() - start;
  if (table.width == 0) table.width = std::max<size_t>(width, 1);
  if (width == table.width) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("it has %d values, but needs %d", width, table.width));
}

absl::Status CheckNumbered(std::string_view kind, std::span<const double> row, size_t count) {
  for (const double value : row) {
    if (value >= 1 && value <= count && value == std::trunc(value)) continue;
    return absl::InvalidArgumentError(absl::StrFormat(
        "there is no %s %.15g; they are numbered from 1 to at most %d", kind, value, count));
  }
  return absl::OkStatus();
}

class TuReader {
 public:
  explicit TuReader(const fs::path& edges_file)
      : prefix_(absl::StripSuffix(edges_file.native(), kTuEdgesEnding)) {}

  absl::Status Load() {
    GK_RETURN_IF_ERROR(LoadStructure());
    const size_t nodes = owners_.rows();
    GK_RETURN_IF_ERROR(LoadExtra("_node_labels.txt", nodes, "nodes", node_labels_));
    GK_RETURN_IF_ERROR(LoadExtra("_node_attributes.txt", nodes, "nodes", node_attributes_));
    GK_RETURN_IF_ERROR(LoadExtra("_edge_labels.txt", edges_.rows(), "edges", edge_labels_));
    return LoadExtra("_graph_labels.txt", graph_count_, "graphs", graph_labels_);
  }

  void Build(const ReadOptions& options, std::vector<Graph>& all, Notes& notes) const {
    all.resize(all.size() + graph_count_);
    const std::span<Graph> graphs = std::span(all).last(graph_count_);
    const bool directed = options.directed == true || IsDirected(notes);
    std::vector<LabelBuilder> node_labels(graph_count_);
    std::vector<LabelBuilder> edge_labels(graph_count_);
    const auto add_label = [](const Table& table, size_t row, LabelBuilder& labels) {
      if (table.empty()) return;
      labels.StartItem();
      labels.Add(table.label(row));
    };

    std::vector<uint32_t> numbers(owners_.rows());
    for (size_t node = 0; node < numbers.size(); ++node) {
      Graph& graph = graphs[Owner(node)];
      numbers[node] = graph.node_count();
      graph.set_node_count(numbers[node] + 1);
      add_label(node_labels_, node, node_labels[Owner(node)]);
      for (const double value : node_attributes_.row(node)) {
        graph.mutable_node_features()->set_width(node_attributes_.width);
        graph.mutable_node_features()->add_values(value);
      }
    }
    for (size_t i = 0; i < edges_.rows(); ++i) {
      const auto [source, target] = Ends(edges_.row(i));
      if (!directed && source > target) continue;
      AddEdge(graphs[Owner(source)], numbers[source], numbers[target]);
      add_label(edge_labels_, i, edge_labels[Owner(source)]);
    }
    for (size_t i = 0; i < graph_count_; ++i) {
      Graph& graph = graphs[i];
      graph.set_directed(directed);
      if (!graph_labels_.empty()) graph.set_label(graph_labels_.label(i));
      if (!node_labels[i].empty())
        *graph.mutable_node_labels() = std::move(node_labels[i]).Finish();
      if (!edge_labels[i].empty())
        *graph.mutable_edge_labels() = std::move(edge_labels[i]).Finish();
    }
  }

  const std::vector<fs::path>& used() const { return used_; }

 private:
  static Edge Ends(std::span<const double> row) {
    return {static_cast<uint32_t>(row[0]) - 1, static_cast<uint32_t>(row[1]) - 1};
  }
  size_t Owner(size_t node) const { return static_cast<size_t>(owners_.cells[node]) - 1; }

  absl::Status LoadTable(std::string_view ending, Table& table, RowCheck check) {
    table.path = used_.emplace_back(absl::StrCat(prefix_, ending));
    const absl::StatusOr<std::string> text = ReadText(table.path);
    const auto add_row = [&](std::string_view line) {
      GK_RETURN_IF_ERROR(AddRow(line, table));
      return check(table.row(table.rows() - 1));
    };
    return InContext(text.ok() ? ForEachLine(*text, add_row) : text.status(), table.path.string());
  }

  absl::Status LoadStructure() {
    owners_.width = 1;
    GK_RETURN_IF_ERROR(LoadTable("_graph_indicator.txt", owners_, [&](auto row) {
      // A new graph takes the next number, which also bounds the memory that a line can claim.
      GK_RETURN_IF_ERROR(CheckNumbered("graph", row, graph_count_ + 1));
      graph_count_ = std::max<size_t>(graph_count_, row[0]);
      return absl::OkStatus();
    }));
    edges_.width = 2;
    return LoadTable(kTuEdgesEnding, edges_, [&](auto row) {
      GK_RETURN_IF_ERROR(CheckNumbered("node", row, owners_.rows()));
      const auto [source, target] = Ends(row);
      if (Owner(source) == Owner(target)) return absl::OkStatus();
      return absl::InvalidArgumentError(absl::StrFormat("the edge joins graph %d to graph %d",
                                                        Owner(source) + 1, Owner(target) + 1));
    });
  }

  absl::Status LoadExtra(std::string_view ending, size_t rows, std::string_view of, Table& table) {
    std::error_code ignored;
    if (!fs::exists(absl::StrCat(prefix_, ending), ignored)) return absl::OkStatus();
    GK_RETURN_IF_ERROR(LoadTable(ending, table, [](auto) { return absl::OkStatus(); }));
    if (table.rows() == rows) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrFormat("%s: it has %d lines, but the set has %d %s; one of the files is cut off",
                        table.path.string(), table.rows(), rows, of));
  }

  bool IsDirected(Notes& notes) const {
    absl::flat_hash_set<std::tuple<uint32_t, uint32_t, std::string>> listed(edges_.rows());
    for (size_t i = 0; i < edges_.rows(); ++i) {
      const auto [source, target] = Ends(edges_.row(i));
      listed.emplace(source, target, edge_labels_.label(i));
    }
    for (size_t i = 0; i < edges_.rows(); ++i) {
      const auto [source, target] = Ends(edges_.row(i));
      if (listed.contains({target, source, edge_labels_.label(i)})) continue;
      notes.push_back(absl::StrFormat(
          "%s: read as directed, since the edge %d, %d has no reverse%s", edges_.path.string(),
          source + 1, target + 1, edge_labels_.empty() ? "" : " with the same label"));
      return true;
    }
    return false;
  }

  std::string prefix_;
  std::vector<fs::path> used_;
  size_t graph_count_ = 0;
  Table owners_;
  Table edges_;
  Table node_labels_;
  Table node_attributes_;
  Table edge_labels_;
  Table graph_labels_;
};

}  // namespace

absl::StatusOr<std::vector<fs::path>> ReadTuSet(const fs::path& edges_file,
                                                const ReadOptions& options,
                                                std::vector<Graph>& graphs, Notes& notes) {
  TuReader reader(edges_file);
  GK_RETURN_IF_ERROR(reader.Load());
  reader.Build(options, graphs, notes);
  return reader.used();
}

}  // namespace graphkiln
