#include "models/graph/clean.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "models/graph/label_index.h"
#include "models/kernels/huge_pages.h"
#include "models/kernels/random.h"

namespace graphkiln {
namespace {

uint64_t EdgeKey(const Graph& graph, int index) {
  auto [source, target] = EdgeAt(graph, index);
  if (!graph.directed() && source < target) std::swap(source, target);
  return uint64_t{source} << 32 | target;
}

// An edge, by a hash that no other has.
struct Hashed {
  uint32_t high, low;
  int index;
};

// Sets `first` for each of these edges that repeats an earlier one.
void FindCopiesAmong(std::span<const Hashed> edges, std::vector<int>& first) {
  // So few slots are taken that a probe's branch is predictable. Each holds a position plus one.
  std::vector<uint32_t> slots(std::bit_ceil(4 * edges.size()));
  const size_t mask = slots.size() - 1;
  for (uint32_t i = 0; i < edges.size(); ++i) {
    const auto is_copy = [&](const Hashed& other) {
      return other.low == edges[i].low && other.high == edges[i].high;
    };
    size_t at = edges[i].low & mask;
    while (slots[at] != 0 && !is_copy(edges[slots[at] - 1])) at = (at + 1) & mask;
    if (slots[at] == 0) {
      slots[at] = i + 1;
    } else {
      first[edges[i].index] = edges[slots[at] - 1].index;
    }
  }
}

}  // namespace

std::vector<int> FindFirstCopies(const Graph& graph) {
  const int count = EdgeCount(graph);
  std::vector<int> first;
  ReserveLarge(first, count);
  first.resize(count);
  std::iota(first.begin(), first.end(), 0);
  int rising = 1;
  while (rising < count && EdgeKey(graph, rising - 1) < EdgeKey(graph, rising)) ++rising;
  if (rising >= count) return first;

  // Copies hash to the same part, and each part's table is small enough to stay in the cache.
  const size_t parts = std::bit_ceil<unsigned>(count / 16'384);
  const auto part_of = [&](uint64_t hash) { return hash >> 32 & (parts - 1); };
  std::vector<int> ends(parts);
  for (int i = 0; i < count; ++i) ++ends[part_of(Mix64(EdgeKey(graph, i)))];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0);
  std::vector<Hashed> edges;
  ReserveLarge(edges, count);
  edges.resize(count);
  for (int i = 0; i < count; ++i) {
    const uint64_t hash = Mix64(EdgeKey(graph, i));
    edges[ends[part_of(hash)]++] = Hashed(hash >> 32, hash, i);
  }
  for (int start = 0; const int end : ends) {
    FindCopiesAmong(std::span(edges).subspan(start, end - start), first);
    start = end;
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
  ReserveLarge(*kept.mutable_edges(), graph.edges_size() - 2 * repeats);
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
