#include "models/walks/training_graph.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "models/graph/ids.h"
#include "models/graph/status_macros.h"
#include "models/walks/options.h"

namespace graphkiln::walks {
namespace {

// 1%, but enough to judge by and no more: the walks miss each of them.
size_t DefaultHoldoutSize(size_t edges) {
  return std::min(std::clamp<size_t>(edges / 100, 100, 10'000), edges / 10);
}

absl::Status CheckWeights(const IndexedGraph& graph, const EdgeRules& rules, TrainingHost& host) {
  if (!graph.weighted()) return absl::OkStatus();
  uint64_t light = 0;
  NeighborScratch scratch;
  for (uint32_t node = 0; node < graph.node_count(); ++node) {
    const Neighbors out = graph.NeighborsOf(node, Direction::kOut, scratch);
    for (size_t i = 0; i < out.size(); ++i) {
      if (!graph.directed() && out.nodes[i] < node) continue;
      const float weight = out.weight(i);
      if (weight < 0 && weight >= rules.min_weight && rules.weighted) {
        return absl::InvalidArgumentError(absl::StrFormat(
            "the edge from %s to %s weighs %g, and a walk can't follow a negative weight; set "
            "min_weight (--min-weight 0) or ignore_weights (--ignore-weights)",
            QuoteText(graph.Id(node)), QuoteText(graph.Id(out.nodes[i])), weight));
      }
      if (!rules.Allow(weight)) ++light;
    }
  }
  if (light > 0) {
    host.ReportNote(
        absl::StrFormat("%d of the %d edges weigh too little to train on; they still count as seen",
                        light, graph.edge_count()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TrainingGraph> TrainingGraph::Create(const IndexedGraph& graph,
                                                    const v1::Node2VecOptions& options,
                                                    std::optional<double> share, Random random,
                                                    TrainingHost& host) {
  EdgeRules rules = RulesOf(options);
  GK_RETURN_IF_ERROR(CheckWeights(graph, rules, host));
  const Neighborhoods all(graph, rules);
  const size_t edges = all.arc_count() / 2;
  if (edges == 0) {
    return absl::InvalidArgumentError(
        options.has_min_weight()
            ? absl::StrFormat("min_weight is %g, which leaves no edge to learn from; lower it",
                              options.min_weight())
            : "no edge joins two nodes with a weight above 0, so there is nothing to learn from");
  }
  TrainingGraph made;
  made.sides_ = Sides(graph, all);
  const size_t count = share ? std::ceil(*share * edges) : DefaultHoldoutSize(edges);
  made.holdout_ = Holdout(all, made.sides_, count, random);
  made.links_ = all.Without(made.holdout_.edges());
  // Every walk in a bipartite graph would end after one step.
  rules.both_ways = !graph.directed() || graph.bipartite() || options.ignore_direction();
  if (!rules.both_ways) made.one_way_ = Neighborhoods(graph, rules).Without(made.holdout_.edges());

  const size_t alone =
      graph.node_count() - made.sides_.members(0).size() - made.sides_.members(1).size();
  if (alone > 0) {
    host.ReportNote(absl::StrFormat(
        "%d of the %d nodes have no edge to learn from, so their vectors say nothing of them",
        alone, graph.node_count()));
  }
  return made;
}

}  // namespace graphkiln::walks
