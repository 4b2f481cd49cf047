#include "client/formats/graph_tables.h"

#include <numeric>

#include "client/formats/labels.h"

namespace graphkiln {
namespace {

Column IdColumn(std::string name, const Graph& graph, Column::Integers nodes) {
  if (graph.node_ids().empty()) return {std::move(name), std::move(nodes)};
  Column::Texts ids;
  ids.reserve(nodes.size());
  for (const int64_t node : nodes) ids.push_back(graph.node_ids(node));
  return {std::move(name), std::move(ids)};
}

std::string_view SplitName(v1::Split split) {
  switch (split) {
    case v1::SPLIT_TRAIN:
      return "train";
    case v1::SPLIT_VALIDATION:
      return "val";
    case v1::SPLIT_TEST:
      return "test";
    default:
      return "none";
  }
}

}  // namespace

Columns EdgeTable(const Graph& graph) {
  Columns columns;
  for (const int end : {0, 1}) {
    Column::Integers nodes(EdgeCount(graph));
    for (size_t i = 0; i < nodes.size(); ++i) nodes[i] = graph.edges(2 * i + end);
    columns.push_back(IdColumn(end == 0 ? "source" : "target", graph, std::move(nodes)));
  }
  if (const auto& weights = graph.edge_weights(); !weights.empty()) {
    columns.emplace_back("weight", Column::Floats(weights.begin(), weights.end()));
  }
  return columns;
}

Columns NodeLabelTable(const Graph& graph) {
  Column::Integers nodes;
  Column::Texts labels;
  Column::Texts splits;
  LabelCursor cursor(graph.node_labels());
  for (uint32_t node = 0; node < graph.node_count(); ++node) {
    const std::span<const uint32_t> codes = cursor.Next();
    for (const uint32_t code : codes) labels.push_back(graph.node_labels().names(code));
    if (codes.empty()) labels.emplace_back();
    nodes.resize(labels.size(), node);
    if (!graph.node_splits().empty()) {
      splits.resize(labels.size(), SplitName(graph.node_splits(node)));
    }
  }
  Columns columns = {IdColumn("id", graph, std::move(nodes))};
  if (graph.has_node_labels()) columns.emplace_back("label", std::move(labels));
  if (!splits.empty()) columns.emplace_back("split", std::move(splits));
  return columns;
}

Columns FeatureTable(const Graph& graph) {
  const v1::Features& features = graph.node_features();
  Column::Integers nodes(graph.node_count());
  std::iota(nodes.begin(), nodes.end(), 0);
  Columns columns = {IdColumn("id", graph, std::move(nodes))};
  for (uint32_t column = 0; column < features.width(); ++column) {
    Column::Floats values(graph.node_count());
    for (size_t node = 0; node < values.size(); ++node) {
      values[node] = features.values(node * features.width() + column);
    }
    const bool named = !features.column_names().empty();
    columns.emplace_back(named ? features.column_names(column) : absl::StrCat("x", column),
                         std::move(values));
  }
  for (const v1::Categories& categories : features.categories()) {
    auto& values = columns[1 + categories.column()].values;
    Column::Texts names;
    for (const float code : std::get<Column::Floats>(values)) {
      names.push_back(categories.names(static_cast<int>(code)));
    }
    values = std::move(names);
  }
  return columns;
}

}  // namespace graphkiln
