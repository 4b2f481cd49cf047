#include "client/formats/edge_rules.h"

#include <bit>

#include "absl/strings/str_format.h"
#include "client/formats/text_file.h"
#include "models/graph/clean.h"

namespace graphkiln {
namespace {

// SplitMix64's finaliser.
uint64_t Mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

}  // namespace

bool EveryEdgeHasReverse(const Graph& graph) {
  // An edge's hash cancels its reverse's. Anything else cancels with a chance of 2^-64.
  uint64_t balance = 0;
  for (int i = 0; i < EdgeCount(graph); ++i) {
    const auto [source, target] = EdgeAt(graph, i);
    const uint32_t weight =
        graph.edge_weights().empty() ? 0 : std::bit_cast<uint32_t>(graph.edge_weights(i));
    balance += Mix(Mix(uint64_t{source} << 32 | target) + weight) -
               Mix(Mix(uint64_t{target} << 32 | source) + weight);
  }
  return balance == 0;
}

void AddReverses(Graph& graph) {
  for (int i = 0, count = EdgeCount(graph); i < count; ++i) {
    const Edge edge = EdgeAt(graph, i);
    if (edge.source == edge.target) continue;
    AddEdge(graph, edge.target, edge.source);
    if (!graph.edge_weights().empty()) graph.add_edge_weights(graph.edge_weights(i));
  }
}

void SumParallelWeights(Graph& graph, Notes& notes) {
  auto& weights = *graph.mutable_edge_weights();
  if (weights.empty()) return;
  const std::vector<int> first = FindFirstCopies(graph);
  int repeats = 0;
  int example = -1;
  for (int i = 0; i < first.size(); ++i) {
    repeats += first[i] != i;
    if (example < 0 && weights[i] != weights[first[i]]) example = i;
  }
  if (example < 0) return;
  const auto [source, target] = EdgeAt(graph, example);
  notes.push_back(absl::StrFormat(
      "%d edges repeat an earlier one, some with another weight (%s to %s has %g and %g); each "
      "repeated edge is read as one edge, with the sum of its copies' weights",
      repeats, Excerpt(NodeId(graph, source)), Excerpt(NodeId(graph, target)),
      weights[first[example]], weights[example]));
  for (int i = 0; i < first.size(); ++i) {
    if (first[i] != i) weights[first[i]] += weights[i];
  }
  for (int i = 0; i < first.size(); ++i) weights[i] = weights[first[i]];
}

}  // namespace graphkiln
