#include "models/graph/validate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_format.h"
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

absl::Status CheckFinite(std::string_view field, const auto& values) {
  const auto bad = std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
  if (bad == values.end()) return absl::OkStatus();
  return Invalid("%s[%d] is %g, but must be finite", field, bad - values.begin(), *bad);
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

absl::Status CheckIds(const Graph& graph) {
  GK_RETURN_IF_ERROR(CheckOptionalSize("node_ids", graph.node_ids_size(), graph.node_count()));
  absl::flat_hash_set<std::string_view> seen(graph.node_ids_size());
  for (const std::string& id : graph.node_ids()) {
    if (!seen.insert(id).second) return Invalid("node_ids has \"%s\" twice", id);
  }
  return absl::OkStatus();
}

absl::Status CheckLabels(const v1::Labels& labels, uint64_t items) {
  GK_RETURN_IF_ERROR(CheckOptionalSize("counts", labels.counts_size(), items));
  GK_RETURN_IF_ERROR(CheckSize("codes", labels.codes_size(),
                               labels.counts().empty() ? items : Sum(labels.counts())));
  return CheckBelow("codes", labels.codes(), labels.names_size(), "the number of names");
}

absl::Status CheckFeatures(const v1::Features& features, uint64_t nodes) {
  const bool sparse = !features.row_sizes().empty();
  const uint64_t stored = sparse ? Sum(features.row_sizes()) : nodes * features.width();
  GK_RETURN_IF_ERROR(CheckOptionalSize("row_sizes", features.row_sizes_size(), nodes));
  GK_RETURN_IF_ERROR(CheckSize("values", features.values_size(), stored));
  GK_RETURN_IF_ERROR(CheckSize("columns", features.columns_size(), sparse ? stored : 0));
  GK_RETURN_IF_ERROR(CheckBelow("columns", features.columns(), features.width(), "width"));
  GK_RETURN_IF_ERROR(
      CheckOptionalSize("column_names", features.column_names_size(), features.width()));
  return CheckFinite("values", features.values());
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
  GK_RETURN_IF_ERROR(CheckIds(graph));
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
  return InContext(CheckFeatures(graph.node_features(), nodes), "node_features");
}

}  // namespace graphkiln
