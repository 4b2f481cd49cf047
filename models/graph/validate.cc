#include "models/graph/validate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_format.h"
#include "models/graph/bipartite.h"
#include "models/graph/ids.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

template <typename... Args>
absl::Status Invalid(const absl::FormatSpec<Args...>& format, const Args&... args) {
  return absl::InvalidArgumentError(absl::StrFormat(format, args...));
}

absl::Status CheckSize(std::string_view field, uint64_t size, uint64_t expected) {
  if (size == expected) return absl::OkStatus();
  return Invalid("%s has %d entries, but needs %d", field, size, expected);
}

absl::Status CheckOptionalSize(std::string_view field, uint64_t size, uint64_t expected) {
  return size == 0 ? absl::OkStatus() : CheckSize(field, size, expected);
}

absl::Status CheckBelow(std::string_view field, const auto& values, uint32_t limit,
                        std::string_view limit_name) {
  const auto bad = std::ranges::find_if(values, [&](uint32_t value) { return value >= limit; });
  if (bad == values.end()) return absl::OkStatus();
  return Invalid("%s[%d] is %d, but must be below %s, which is %d", field, bad - values.begin(),
                 *bad, limit_name, limit);
}

size_t FirstNotFinite(std::span<const float> values) {
  return std::ranges::find_if(values, [](float v) { return !std::isfinite(v); }) - values.begin();
}

absl::Status CheckFinite(std::string_view field, std::span<const float> values) {
  const size_t bad = FirstNotFinite(values);
  if (bad == values.size()) return absl::OkStatus();
  return Invalid("%s[%d] is %g, but must be finite", field, bad, values[bad]);
}

uint64_t Sum(const auto& counts) { return std::accumulate(counts.begin(), counts.end(), 0ULL); }

absl::Status CheckEdges(const Graph& graph) {
  if (graph.edges_size() % 2 != 0) {
    return Invalid("edges has %d entries, but needs two for each edge", graph.edges_size());
  }
  if (EdgeCount(graph) > kMaxEdges) {
    return Invalid("there are %d edges, and the limit is %d", EdgeCount(graph), kMaxEdges);
  }
  const auto& ends = graph.edges();
  const auto bad = std::ranges::find_if(ends, [&](auto end) { return end >= graph.node_count(); });
  if (bad == ends.end()) return absl::OkStatus();
  return Invalid("edge %d goes to node %d, but node_count is %d; number the nodes from 0",
                 (bad - ends.begin()) / 2, *bad, graph.node_count());
}

absl::Status CheckDistinct(std::string_view field, const auto& names) {
  absl::flat_hash_set<std::string_view> seen(names.size());
  for (const std::string& name : names) {
    if (!seen.insert(name).second) return Invalid("%s has %s twice", field, QuoteText(name));
  }
  return absl::OkStatus();
}

absl::Status CheckSides(const Graph& graph) {
  std::vector<bool> is_source(graph.node_count());
  for (uint32_t node = 0; node < graph.node_count(); ++node) {
    const std::string id = NodeId(graph, node);
    is_source[node] = id.starts_with(kSourcePrefix);
    if (is_source[node] || id.starts_with(kTargetPrefix)) continue;
    return Invalid(R"(it has the id %s, but each must begin with "source:" or "target:")",
                   QuoteText(id));
  }
  for (int i = 0; i < EdgeCount(graph); ++i) {
    const auto [from, to] = EdgeAt(graph, i);
    if (is_source[from] != is_source[to] && (is_source[from] || !graph.directed())) continue;
    return Invalid("it has an edge from %s to %s, but each must go from a source to a target",
                   QuoteText(graph.node_ids(from)), QuoteText(graph.node_ids(to)));
  }
  return absl::OkStatus();
}

absl::Status CheckLabels(const v1::Labels& labels, uint64_t items) {
  GK_RETURN_IF_ERROR(CheckOptionalSize("counts", labels.counts_size(), items));
  GK_RETURN_IF_ERROR(CheckSize("codes", labels.codes_size(),
                               labels.counts().empty() ? items : Sum(labels.counts())));
  return CheckBelow("codes", labels.codes(), labels.names_size(), "the number of names");
}

// Names the node and the column of one of the features' values.
std::string DescribeValue(const Graph& graph, size_t index) {
  const v1::Features& features = graph.node_features();
  uint32_t node = index / features.width();
  uint32_t column = index % features.width();
  if (!features.row_sizes().empty()) {
    node = 0;
    for (size_t end = features.row_sizes(0); end <= index;) end += features.row_sizes(++node);
    column = features.columns(index);
  }
  return absl::StrFormat("the node %s has %g in column %s", QuoteText(NodeId(graph, node)),
                         features.values(index), FeatureColumnName(features, column));
}

absl::Status CheckCategories(const Graph& graph, const v1::Categories& categories) {
  const v1::Features& features = graph.node_features();
  const int count = categories.names_size();
  if (count > kMaxCategories || categories.ByteSizeLong() > kMaxCategoryBytes) {
    return Invalid("column %s has %d categories in %d bytes, and the limits are %d and %d",
                   FeatureColumnName(features, categories.column()), count,
                   categories.ByteSizeLong(), kMaxCategories, kMaxCategoryBytes);
  }
  GK_RETURN_IF_ERROR(CheckDistinct("names", categories.names()));
  const std::span<const float> values = features.values();
  for (size_t at = categories.column(); at < values.size(); at += features.width()) {
    const float code = values[at];
    if (code >= 0 && code < count && code == std::floor(code)) continue;
    return Invalid("%s, but it must be the index of one of %d categories", DescribeValue(graph, at),
                   count);
  }
  return absl::OkStatus();
}

absl::Status CheckAllCategories(const Graph& graph) {
  const v1::Features& features = graph.node_features();
  absl::flat_hash_set<uint32_t> seen;
  for (const v1::Categories& categories : features.categories()) {
    if (features.column_names().empty() || !features.row_sizes().empty()) {
      return Invalid("they need column_names, and a dense matrix");
    }
    if (categories.column() >= features.width() || !seen.insert(categories.column()).second) {
      return Invalid("column is %d, but each must be different and below width, which is %d",
                     categories.column(), features.width());
    }
    GK_RETURN_IF_ERROR(CheckCategories(graph, categories));
  }
  return absl::OkStatus();
}

absl::Status CheckFeatures(const Graph& graph) {
  const v1::Features& features = graph.node_features();
  const uint64_t nodes = graph.node_count();
  const bool sparse = !features.row_sizes().empty();
  const uint64_t stored = sparse ? Sum(features.row_sizes()) : nodes * features.width();
  GK_RETURN_IF_ERROR(CheckOptionalSize("row_sizes", features.row_sizes_size(), nodes));
  GK_RETURN_IF_ERROR(CheckSize("values", features.values_size(), stored));
  GK_RETURN_IF_ERROR(CheckSize("columns", features.columns_size(), sparse ? stored : 0));
  GK_RETURN_IF_ERROR(CheckBelow("columns", features.columns(), features.width(), "width"));
  GK_RETURN_IF_ERROR(
      CheckOptionalSize("column_names", features.column_names_size(), features.width()));
  GK_RETURN_IF_ERROR(CheckDistinct("column_names", features.column_names()));
  if (const size_t bad = FirstNotFinite(features.values()); bad < stored) {
    return Invalid("%s, but it must be finite; fill it in", DescribeValue(graph, bad));
  }
  return InContext(CheckAllCategories(graph), "categories");
}

}  // namespace

absl::Status ValidateGraph(const Graph& graph) {
  const uint32_t nodes = graph.node_count();
  const int edges = EdgeCount(graph);
  if (nodes > kMaxNodes) return Invalid("node_count is %d, and the limit is %d", nodes, kMaxNodes);
  if (!std::isfinite(graph.reward())) {
    return Invalid("reward is %g, but must be finite", graph.reward());
  }
  GK_RETURN_IF_ERROR(CheckEdges(graph));
  GK_RETURN_IF_ERROR(CheckOptionalSize("node_ids", graph.node_ids_size(), nodes));
  GK_RETURN_IF_ERROR(CheckDistinct("node_ids", graph.node_ids()));
  if (graph.bipartite()) GK_RETURN_IF_ERROR(InContext(CheckSides(graph), "bipartite"));
  GK_RETURN_IF_ERROR(CheckOptionalSize("edge_weights", graph.edge_weights_size(), edges));
  GK_RETURN_IF_ERROR(CheckFinite("edge_weights", graph.edge_weights()));
  GK_RETURN_IF_ERROR(CheckOptionalSize("node_splits", graph.node_splits_size(), nodes));
  GK_RETURN_IF_ERROR(
      CheckBelow("node_splits", graph.node_splits(), v1::Split_ARRAYSIZE, "the number of splits"));
  if (graph.has_node_labels()) {
    GK_RETURN_IF_ERROR(InContext(CheckLabels(graph.node_labels(), nodes), "node_labels"));
  }
  if (graph.has_edge_labels()) {
    GK_RETURN_IF_ERROR(InContext(CheckLabels(graph.edge_labels(), edges), "edge_labels"));
  }
  return InContext(CheckFeatures(graph), "node_features");
}

std::string FeatureColumnName(const v1::Features& features, uint32_t column) {
  return features.column_names().empty() ? absl::StrCat(column)
                                         : QuoteText(features.column_names(column));
}

}  // namespace graphkiln
