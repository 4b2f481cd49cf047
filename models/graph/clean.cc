#include "models/graph/clean.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_format.h"
#include "models/graph/label_index.h"

namespace graphkiln {
namespace {

uint64_t EdgeKey(const Graph& graph, int index) {
  auto [source, target] = EdgeAt(graph, index);
  if (!graph.directed() && source < target) std::swap(source, target);
  return uint64_t{source} << 32 | target;
}

}  // namespace

std::vector<int> FindFirstCopies(const Graph& graph) {
  const int count = EdgeCount(graph);
  std::vector<int> first(count);
  std::iota(first.begin(), first.end(), 0);
  int rising = 1;
  while (rising < count && EdgeKey(graph, rising - 1) < EdgeKey(graph, rising)) ++rising;
  if (rising >= count) return first;

  // Copies hash to the same part, and each part's table is small enough to stay in the cache.
  struct Keyed {
    uint32_t high, low;
    int index;
  };
  std::vector<std::vector<Keyed>> parts(std::bit_ceil<unsigned>(count / 16'384));
  for (auto& part : parts) part.reserve(count / parts.size() * 9 / 8);
  for (int i = 0; i < count; ++i) {
    const uint64_t key = EdgeKey(graph, i);
    parts[key * 0x9e3779b97f4a7c15 >> 40 & (parts.size() - 1)].emplace_back(key >> 32, key, i);
  }
  for (const std::vector<Keyed>& part : parts) {
    absl::flat_hash_map<uint64_t, int> seen;
    seen.reserve(part.size());
    for (const auto [high, low, index] : part) {
      const auto [entry, is_new] = seen.try_emplace(uint64_t{high} << 32 | low, index);
      if (!is_new) first[index] = entry->second;
    }
  }
  return first;
}

absl::StatusOr<int> MergeRepeatedEdges(Graph& graph) {
  const std::vector<int> first = FindFirstCopies(graph);
  const LabelIndex labels(graph.edge_labels());
  const auto& weights = graph.edge_weights();
  int repeats = 0;
  for (int i = 0; i < EdgeCount(graph); ++i) {
    if (first[i] == i) continue;
    ++repeats;
    const bool same_weight = weights.empty() || weights[i] == weights[first[i]];
    if (!same_weight || !std::ranges::equal(labels[i], labels[first[i]])) {
      const auto [source, target] = EdgeAt(graph, i);
      return absl::InvalidArgumentError(absl::StrFormat(
          "the edge from %s to %s is repeated with another %s; keep one copy%s",
          NodeId(graph, source), NodeId(graph, target), same_weight ? "label" : "weight",
          source == EdgeAt(graph, first[i]).source ? "" : ", or make the graph directed"));
    }
  }
  if (repeats == 0) return 0;

  Graph kept;
  kept.mutable_edges()->Reserve(graph.edges_size() - 2 * repeats);
  v1::Labels& kept_labels = *kept.mutable_edge_labels();
  for (int i = 0; i < EdgeCount(graph); ++i) {
    if (first[i] != i) continue;
    const auto [source, target] = EdgeAt(graph, i);
    AddEdge(kept, source, target);
    if (!weights.empty()) kept.add_edge_weights(weights[i]);
    if (!graph.has_edge_labels()) continue;
    kept_labels.mutable_codes()->Add(labels[i].begin(), labels[i].end());
    if (!graph.edge_labels().counts().empty()) kept_labels.add_counts(labels[i].size());
  }
  graph.mutable_edges()->Swap(kept.mutable_edges());
  graph.mutable_edge_weights()->Swap(kept.mutable_edge_weights());
  if (graph.has_edge_labels()) {
    graph.mutable_edge_labels()->mutable_codes()->Swap(kept_labels.mutable_codes());
    graph.mutable_edge_labels()->mutable_counts()->Swap(kept_labels.mutable_counts());
  }
  return repeats;
}

int CountSelfLoops(const Graph& graph) {
  int loops = 0;
  for (int i = 0; i < EdgeCount(graph); ++i) {
    const auto [source, target] = EdgeAt(graph, i);
    loops += source == target;
  }
  return loops;
}

}  // namespace graphkiln
