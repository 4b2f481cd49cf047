#include "models/graph/clean.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"

namespace graphkiln {
namespace {

// For each edge, the index of its first copy.
std::vector<int> FindFirstCopies(const Graph& graph) {
  std::vector<std::pair<uint64_t, int>> keyed(EdgeCount(graph));
  for (int i = 0; i < EdgeCount(graph); ++i) {
    auto [source, target] = EdgeAt(graph, i);
    if (!graph.directed() && source < target) std::swap(source, target);
    keyed[i] = {uint64_t{source} << 32 | target, i};
  }
  if (!std::ranges::is_sorted(keyed)) std::ranges::sort(keyed);
  std::vector<int> first(keyed.size());
  for (size_t i = 0; i < keyed.size(); ++i) {
    const bool repeats = i > 0 && keyed[i].first == keyed[i - 1].first;
    first[keyed[i].second] = repeats ? first[keyed[i - 1].second] : keyed[i].second;
  }
  return first;
}

// Finds each item's codes, whether items have one label or any number.
class LabelIndex {
 public:
  explicit LabelIndex(const v1::Labels& labels) : codes_(labels.codes()) {
    std::partial_sum(labels.counts().begin(), labels.counts().end(), std::back_inserter(ends_));
  }

  std::span<const uint32_t> operator[](int item) const {
    if (codes_.empty()) return {};
    if (ends_.empty()) return codes_.subspan(item, 1);
    const uint32_t begin = item == 0 ? 0 : ends_[item - 1];
    return codes_.subspan(begin, ends_[item] - begin);
  }

 private:
  std::span<const uint32_t> codes_;
  std::vector<uint32_t> ends_;
};

}  // namespace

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
          "the edge from %s to %s is repeated with another %s; keep one copy",
          NodeId(graph, source), NodeId(graph, target), same_weight ? "label" : "weight"));
    }
  }
  if (repeats == 0) return 0;

  Graph kept;
  v1::Labels& kept_labels = *kept.mutable_edge_labels();
  for (int i = 0; i < EdgeCount(graph); ++i) {
    if (first[i] != i) continue;
    const auto [source, target] = EdgeAt(graph, i);
    AddEdge(kept, source, target);
    if (!weights.empty()) kept.add_edge_weights(weights[i]);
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
