#include "models/evaluation/attributes.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "models/evaluation/features.h"
#include "models/graph/colored_graph.h"

namespace graphkiln {
namespace {

// Each item's label. Several count as one, in order of name with " + " between.
std::vector<std::string> ItemLabels(const v1::Labels& labels, int items) {
  std::vector<std::string> joined(items);
  if (labels.codes().empty()) return joined;
  std::vector<std::string_view> names;
  for (int item = 0, next = 0; item < items; ++item) {
    names.resize(labels.counts().empty() ? 1 : labels.counts(item));
    for (std::string_view& name : names) name = labels.names(labels.codes(next++));
    std::ranges::sort(names);
    joined[item] = absl::StrJoin(names, " + ");
  }
  return joined;
}

}  // namespace

AttributeComparison::AttributeComparison(const EvaluationSets& sets, bool directed)
    : sets_(sets), directed_(directed), columns_(SharedColumns(sets)), features_(columns_.size()) {
  for (const auto& [set, graphs] :
       {std::pair(kReference, sets.reference), std::pair(kGenerated, sets.generated),
        std::pair(kTraining, sets.training)}) {
    const Aspects has = Aspects::Of(graphs);
    const bool classes = std::ranges::any_of(graphs, &Graph::has_label);
    if (has.node_labels || has.edge_labels || classes) {
      labelled_.push_back({set, graphs, has.node_labels, has.edge_labels, classes});
    }
  }
}

bool AttributeComparison::Advance(int item) {
  if (const int column = item - std::ssize(labelled_); column >= 0) {
    features_[column] = CompareColumn(sets_, columns_[column]);
    return true;
  }
  LabelledSet& from = labelled_[item];
  Count(from, from.uncounted.front());
  from.uncounted = from.uncounted.subspan(1);
  return from.uncounted.empty();
}

void AttributeComparison::Count(const LabelledSet& from, const Graph& graph) {
  if (from.graphs) graphs_.Add(from.set, graph.label());
  const auto nodes = ItemLabels(graph.node_labels(), from.nodes ? graph.node_count() : 0);
  const auto edges = ItemLabels(graph.edge_labels(), from.edges ? EdgeCount(graph) : 0);
  for (const std::string& label : nodes) nodes_.Add(from.set, label);
  for (int edge = 0; edge < EdgeCount(graph); ++edge) {
    auto [source, target] = EdgeAt(graph, edge);
    if (source == target) continue;
    if (from.edges) edges_.Add(from.set, edges[edge]);
    if (!from.nodes) continue;
    if (!directed_ && nodes[target] < nodes[source]) std::swap(source, target);
    links_.Add(from.set, nodes[source], nodes[target]);
    if (directed_ && !graph.directed()) links_.Add(from.set, nodes[target], nodes[source]);
  }
}

void AttributeComparison::AddTo(v1::Evaluation& evaluation) const {
  if (nodes_.comparable()) *evaluation.mutable_node_labels() = nodes_.Compare();
  if (edges_.comparable()) *evaluation.mutable_edge_labels() = edges_.Compare();
  if (graphs_.comparable()) *evaluation.mutable_graph_labels() = graphs_.Compare();
  if (links_.comparable()) *evaluation.mutable_linked_labels() = links_.Compare();
  for (const auto& feature : features_) {
    if (feature) *evaluation.add_features() = *feature;
  }
}

}  // namespace graphkiln
