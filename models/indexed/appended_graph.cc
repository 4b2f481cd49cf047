#include "models/indexed/appended_graph.h"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "models/graph/clean.h"
#include "models/graph/label_index.h"
#include "models/graph/status_macros.h"
#include "models/graph/summary.h"

namespace graphkiln {
namespace {

// For each addition, the number in the whole of each of its nodes, or of each of its edges.
using Places = std::vector<std::vector<uint32_t>>;

absl::StatusOr<Places> PlaceNodes(std::span<const Graph> additions, const IndexedGraph& index) {
  Places places;
  for (const Graph& addition : additions) {
    std::vector<uint32_t>& nodes = places.emplace_back();
    for (uint32_t own = 0; own < addition.node_count(); ++own) {
      const std::optional<uint32_t> node = index.Find(NodeId(addition, own));
      if (!node) return absl::DataLossError("an addition has a node that the index lacks");
      nodes.push_back(*node);
    }
  }
  return places;
}

// Adds the edges that are new.
Places AppendEdges(std::span<const Graph> additions, const Places& nodes, Graph& graph) {
  int kept = EdgeCount(graph);
  for (size_t i = 0; i < additions.size(); ++i) {
    for (const uint32_t end : additions[i].edges()) graph.add_edges(nodes[i][end]);
    graph.mutable_edge_weights()->MergeFrom(additions[i].edge_weights());
  }
  const bool weighted = !graph.edge_weights().empty();
  std::vector<int> place = FindFirstCopies(graph);
  Places places;
  for (int edge = kept; const Graph& addition : additions) {
    std::vector<uint32_t>& own = places.emplace_back();
    for (const int end = edge + EdgeCount(addition); edge < end; ++edge) {
      const bool is_new = place[edge] == edge;
      own.push_back(place[edge] = is_new ? kept++ : place[place[edge]]);
      if (!is_new) continue;
      for (const int side : {0, 1})
        graph.set_edges(2 * own.back() + side, graph.edges(2 * edge + side));
      if (weighted) graph.set_edge_weights(own.back(), graph.edge_weights(edge));
    }
  }
  graph.mutable_edges()->Truncate(2 * kept);
  if (weighted) graph.mutable_edge_weights()->Truncate(kept);
  return places;
}

// `first` labels the first `first_count` of `count` items.
v1::Labels MergeLabels(const v1::Labels& first, uint32_t first_count, uint32_t count,
                       std::span<const Graph> additions, const v1::Labels& (Graph::*labels)() const,
                       const Places& places) {
  v1::Labels merged;
  *merged.mutable_names() = first.names();
  absl::flat_hash_map<std::string, uint32_t> codes;
  for (uint32_t code = 0; const std::string& name : first.names()) codes.emplace(name, code++);
  absl::flat_hash_map<uint32_t, std::vector<uint32_t>> given;
  for (size_t i = 0; i < additions.size(); ++i) {
    const v1::Labels& own = (additions[i].*labels)();
    const LabelIndex items(own);
    for (int item = 0; item < std::ssize(places[i]); ++item) {
      if (items[item].empty()) continue;
      std::vector<uint32_t>& now = given[places[i][item]];
      now.clear();
      for (const uint32_t code : items[item]) {
        const auto [entry, is_new] = codes.try_emplace(own.names(code), merged.names_size());
        if (is_new) merged.add_names(own.names(code));
        now.push_back(entry->second);
      }
    }
  }
  if (merged.names().empty()) return merged;
  const LabelIndex first_items(first);
  for (uint32_t item = 0; item < count; ++item) {
    std::span<const uint32_t> own;
    if (item < first_count) own = first_items[item];
    if (const auto found = given.find(item); found != given.end()) own = found->second;
    merged.mutable_codes()->Add(own.begin(), own.end());
    merged.add_counts(own.size());
  }
  if (std::ranges::count(merged.counts(), 1) == count) merged.clear_counts();
  return merged;
}

void MergeSplits(std::span<const Graph> additions, const Places& nodes, Graph& graph) {
  const auto has_splits = [](const Graph& any) { return !any.node_splits().empty(); };
  if (!has_splits(graph) && std::ranges::none_of(additions, has_splits)) return;
  graph.mutable_node_splits()->Resize(graph.node_count(), v1::SPLIT_UNSPECIFIED);
  for (size_t i = 0; i < additions.size(); ++i) {
    for (int own = 0; own < additions[i].node_splits_size(); ++own) {
      const v1::Split split = additions[i].node_splits(own);
      if (split != v1::SPLIT_UNSPECIFIED) graph.set_node_splits(nodes[i][own], split);
    }
  }
}

// All rows are copied afresh: growing the array would need room for the old and for twice as much.
absl::Status CopyFeatures(const IndexedGraph& index, Graph& graph) {
  uint64_t values = 0;
  for (const Segment& segment : index.segments()) values += segment.header().feature_values;
  if (values > std::numeric_limits<int>::max()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the graph has ", values,
                     " feature values, and one that is read whole must have under 2^31"));
  }
  graph.set_allocated_node_features(nullptr);
  v1::Features& features = *graph.mutable_node_features() = index.feature_columns();
  features.mutable_values()->Reserve(values);
  for (uint32_t node = 0; node < index.node_count(); ++node) {
    const FeatureRow row = index.FeaturesOf(node);
    features.mutable_values()->Add(row.values.begin(), row.values.end());
    features.mutable_columns()->Add(row.columns.begin(), row.columns.end());
    if (index.sparse_features()) features.add_row_sizes(row.values.size());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<IndexedGraph::Pointer> WithAdditions(IndexedGraph::Pointer graph,
                                                    std::span<Graph> additions) {
  v1::DataSummary added;
  for (Graph& addition : additions) {
    GK_RETURN_IF_ERROR(InContext(AdmitGraph(addition, added), "additions"));
    absl::StatusOr<IndexedGraph::Pointer> grown = graph->With(addition);
    if (!grown.ok()) return InContext(grown.status(), "additions: graph ", added.graphs() - 1);
    graph = *std::move(grown);
  }
  return graph;
}

absl::Status AppendToGraph(std::span<const Graph> additions, const IndexedGraph& index,
                           Graph& graph) {
  const uint32_t first_nodes = graph.node_count();
  const uint32_t first_edges = EdgeCount(graph);
  GK_ASSIGN_OR_RETURN(const Places nodes, PlaceNodes(additions, index));
  graph.set_node_count(index.node_count());
  if (!std::ranges::all_of(index.segments(), &Segment::numbered)) {
    for (uint32_t node = graph.node_ids_size(); node < index.node_count(); ++node) {
      graph.add_node_ids(index.Id(node));
    }
  }
  const Places edges = AppendEdges(additions, nodes, graph);

  v1::Labels labels = MergeLabels(graph.node_labels(), first_nodes, graph.node_count(), additions,
                                  &Graph::node_labels, nodes);
  graph.clear_node_labels();
  if (!labels.names().empty()) *graph.mutable_node_labels() = std::move(labels);
  labels = MergeLabels(graph.edge_labels(), first_edges, EdgeCount(graph), additions,
                       &Graph::edge_labels, edges);
  graph.clear_edge_labels();
  if (!labels.names().empty()) *graph.mutable_edge_labels() = std::move(labels);
  MergeSplits(additions, nodes, graph);
  for (const Graph& addition : additions) {
    if (addition.has_label()) graph.set_label(addition.label());
    if (addition.has_reward()) graph.set_reward(addition.reward());
  }
  return index.feature_columns().width() > 0 ? CopyFeatures(index, graph) : absl::OkStatus();
}

}  // namespace graphkiln
