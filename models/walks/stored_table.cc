#include "models/walks/stored_table.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/str_format.h"
#include "models/graph/status_macros.h"
#include "models/graph/validate.h"
#include "models/walks/options.h"

namespace graphkiln::walks {
namespace {

constexpr const char* kNetwork = "table";
constexpr const char* kGraphFile = "graph.pb";
constexpr const char* kVectors = "vectors";
constexpr uint32_t kProbedNodes = 16;
constexpr uint32_t kNodesInCall = 4096;

constexpr std::string_view kSource = R"(
def forward(self, nodes: Tensor) -> Tensor:
    return self.vectors.index_select(0, nodes)[:, :%d]

def score(self, sources: Tensor, targets: Tensor) -> Tensor:
    return (self.forward(sources) * self.forward(targets)).sum(1)
)";

const v1::Node2VecOptions& OptionsOf(const v1::Manifest& manifest) {
  return manifest.has_graphgan() ? manifest.graphgan().options().node2vec()
                                 : manifest.node2vec().options();
}

absl::StatusOr<IndexedGraph::Pointer> ReadGraph(std::string_view checkpoint) {
  GK_ASSIGN_OR_RETURN(const std::string bytes, ReadExtraFile(checkpoint, kGraphFile));
  v1::GraphChunk chunk;
  if (!chunk.ParseFromString(bytes) || chunk.graphs().empty()) {
    return absl::DataLossError("it holds no graph");
  }
  std::vector<Graph> graphs;
  for (Graph& graph : *chunk.mutable_graphs()) {
    GK_RETURN_IF_ERROR(ValidateGraph(graph));
    graphs.push_back(std::move(graph));
  }
  return IndexedGraph::Of(graphs);
}

// The vectors of nodes `begin` to `end`, by the module's definition.
absl::StatusOr<std::vector<float>> Forward(const StoredTable& stored, uint32_t begin,
                                           uint32_t end) {
  Array<int64_t> nodes{{end - begin}, std::vector<int64_t>(end - begin)};
  std::iota(nodes.values.begin(), nodes.values.end(), begin);
  GK_ASSIGN_OR_RETURN(auto results, stored.module->Call("forward", {{std::move(nodes)}}));
  if (results.size() != 1 ||
      results[0].shape != std::vector<int64_t>{end - begin, stored.options.dim()}) {
    return absl::DataLossError("`forward` must give one row for each node, as wide as options.dim");
  }
  return std::move(results[0].values);
}

absl::StatusOr<kernels::ConstRows> ProbedTable(const StoredTable& stored) {
  GK_ASSIGN_OR_RETURN(const kernels::ConstRows table, stored.Find(kVectors));
  const uint32_t count = std::min(kProbedNodes, stored.graph->node_count());
  GK_ASSIGN_OR_RETURN(const std::vector<float> rows, Forward(stored, 0, count));
  const uint32_t dim = stored.options.dim();
  for (uint32_t node = 0; node < count; ++node) {
    if (!std::equal(table[node], table[node] + dim, &rows[node * dim])) {
      return absl::DataLossError("`forward` doesn't give the rows of `vectors`");
    }
  }
  return table;
}

absl::StatusOr<kernels::Table> ComputeTable(const StoredTable& stored) {
  const uint32_t count = stored.graph->node_count();
  const uint32_t dim = stored.options.dim();
  kernels::Table table(count, static_cast<int>(dim));
  for (uint32_t begin = 0; begin < count; begin += kNodesInCall) {
    const uint32_t end = std::min(count, begin + kNodesInCall);
    GK_ASSIGN_OR_RETURN(const std::vector<float> rows, Forward(stored, begin, end));
    for (uint32_t i = 0; i < end - begin; ++i) std::copy_n(&rows[i * dim], dim, table[begin + i]);
  }
  return table;
}

}  // namespace

std::string PackGraphs(std::vector<Graph> graphs) {
  v1::GraphChunk chunk;
  for (Graph& graph : graphs) {
    Graph& kept = *chunk.add_graphs();
    kept.set_node_count(graph.node_count());
    kept.set_directed(graph.directed());
    kept.set_bipartite(graph.bipartite());
    kept.mutable_node_ids()->Swap(graph.mutable_node_ids());
    kept.mutable_edges()->Swap(graph.mutable_edges());
    kept.mutable_edge_weights()->Swap(graph.mutable_edge_weights());
  }
  return chunk.SerializeAsString();
}

CheckpointParts TableParts(v1::Manifest manifest, std::string packed_graphs,
                           const kernels::Table& vectors) {
  CheckpointParts parts{.manifest = std::move(manifest), .tables = {{kVectors, ViewOf(vectors)}}};
  parts.manifest.set_network(kNetwork);
  parts.source = absl::StrFormat(kSource, OptionsOf(parts.manifest).dim());
  parts.extra_files[kGraphFile] = std::move(packed_graphs);
  return parts;
}

absl::StatusOr<StoredTable> StoredTable::Load(const v1::Manifest& manifest,
                                              std::string_view checkpoint) {
  StoredTable stored{.options = OptionsOf(manifest)};
  if (stored.options.dim() == 0 || stored.options.dim() > kMaxDimensions) {
    return absl::DataLossError(absl::StrFormat("the manifest's dim is %d, but must be from 1 to %d",
                                               stored.options.dim(), kMaxDimensions));
  }
  absl::StatusOr<IndexedGraph::Pointer> graph = ReadGraph(checkpoint);
  if (!graph.ok()) return absl::DataLossError(InContext(graph.status(), kGraphFile).message());
  stored.graph = *std::move(graph);
  GK_ASSIGN_OR_RETURN(stored.module, ScriptModule::Load(checkpoint));
  if (manifest.network() == kNetwork) {
    const absl::StatusOr<kernels::ConstRows> table = ProbedTable(stored);
    stored.probe = table.status();
    stored.vectors = table.value_or(kernels::ConstRows());
  }
  if (stored.vectors.data == nullptr) {
    GK_ASSIGN_OR_RETURN(stored.computed, ComputeTable(stored));
    stored.vectors = stored.computed.rows();
  }
  return stored;
}

absl::StatusOr<kernels::ConstRows> StoredTable::Find(const std::string& name) const {
  const absl::StatusOr<MatrixView> view = module->View(name);
  const int width = kernels::PadWidth(static_cast<int>(options.dim()));
  if (view.ok() && std::cmp_equal(view->rows, graph->node_count()) && view->columns == width) {
    return kernels::ConstRows{view->values, width};
  }
  return absl::DataLossError(absl::StrFormat(
      "the checkpoint needs a parameter `%s` of %d x %d floats", name, graph->node_count(), width));
}

}  // namespace graphkiln::walks
