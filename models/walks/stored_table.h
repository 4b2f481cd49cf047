// The checkpoint of a node2vec or GraphGAN model. Beside its vectors it holds the graph, with every
// edge that was seen, as the GraphChunk in the extra file graph.pb. Row i belongs to node i of
// that.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "models/checkpoint/checkpoint.h"
#include "models/indexed/indexed_graph.h"
#include "models/kernels/table.h"

namespace graphkiln::walks {

// What a checkpoint keeps of these graphs.
std::string PackGraphs(std::vector<Graph> graphs);

// The parts that both families have. The manifest is complete, and `vectors` must outlive them.
CheckpointParts TableParts(v1::Manifest manifest, std::string packed_graphs,
                           const kernels::Table& vectors);

inline MatrixView ViewOf(const kernels::Table& table) {
  return {table.values().data(), static_cast<int64_t>(table.size()), table.width()};
}

struct StoredTable {
  // Runs the checkpoint's code.
  static absl::StatusOr<StoredTable> Load(const v1::Manifest& manifest,
                                          std::string_view checkpoint);

  // A parameter of the module that has a padded row for each node, where it lies.
  absl::StatusOr<kernels::ConstRows> Find(const std::string& name) const;

  v1::Node2VecOptions options;
  IndexedGraph::Pointer graph;
  std::unique_ptr<ScriptModule> module;
  // The module's own table if the probe passed, or else `computed`: what its `forward` gives.
  kernels::ConstRows vectors;
  kernels::Table computed;
  absl::Status probe;
};

}  // namespace graphkiln::walks
