#include "client/formats/addition.h"

#include <algorithm>
#include <filesystem>

#include "client/formats/edge_list.h"
#include "client/formats/text_file.h"
#include "models/graph/status_macros.h"

namespace graphkiln {

absl::StatusOr<std::vector<Graph>> ReadAddition(const NetworkFiles& files,
                                                const ReadOptions& options, Notes& notes) {
  NetworkFiles tables = files;
  tables.every_text_column = true;
  std::vector<Graph> graphs;
  for (const Tables which : {Tables::kFeatures, Tables::kNodes}) {
    GK_RETURN_IF_ERROR(JoinTables(tables, which, graphs.emplace_back(), notes));
    graphs.back().set_bipartite(options.bipartite);
    if (graphs.back().node_count() == 0) graphs.pop_back();
  }
  if (!files.edges.empty()) {
    GK_ASSIGN_OR_RETURN(graphs.emplace_back(), ReadNetwork({.edges = files.edges}, options, notes));
  }
  if (graphs.empty()) return Invalid("there is nothing to add; give edges, features or nodes");
  // A new node must bring its features before anything else names it.
  std::ranges::stable_partition(graphs, &Graph::has_node_features);
  return graphs;
}

ReadOptions OptionsForAddition(const NetworkFiles& files, ReadOptions options,
                               const v1::DataSummary& dataset, Notes& notes) {
  // Other formats declare their direction, and the server refuses one that differs.
  const Format* format = FindFormat(std::filesystem::path(files.edges).extension().native());
  const bool bare =
      format != nullptr && format->read == ReadEdgeList && format->ending != ".konect";
  if (bare && dataset.directed() && !options.directed) {
    options.directed = true;
    notes.push_back(files.edges + ": read as directed, as the dataset is");
  }
  options.bipartite |= dataset.bipartite();
  return options;
}

}  // namespace graphkiln
