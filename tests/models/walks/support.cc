#include "tests/models/walks/support.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/log/check.h"
#include "google/protobuf/text_format.h"
#include "models/graph/status_macros.h"
#include "models/graph/summary.h"
#include "models/kernels/tables.h"

namespace graphkiln {

IndexedGraph::Pointer Indexed(Graph graph) {
  v1::DataSummary summary;
  CHECK_OK(AdmitGraph(graph, summary));
  return IndexedGraph::Of({&graph, 1}).value();
}

kernels::Table RandomTable(size_t rows, int columns, Random& random) {
  kernels::Table table(rows, columns);
  for (size_t row = 0; row < rows; ++row) {
    std::generate_n(table[row], columns, [&] { return 2 * random.Uniform() - 1; });
  }
  return table;
}

Graph PlantedGraph(int groups, int size, double within, double between, Random& random) {
  Graph graph;
  graph.set_node_count(groups * size);
  for (int a = 0; a < groups * size; ++a) {
    for (int b = 0; b < a; ++b) {
      if (random.Uniform() < (a / size == b / size ? within : between)) AddEdge(graph, a, b);
    }
  }
  return graph;
}

TrainingInput InputFor(Graph graph, const std::string& request) {
  TrainingInput input;
  CHECK(google::protobuf::TextFormat::ParseFromString(request, &input.request)) << request;
  v1::TrainingOptions& options = *input.request.mutable_options();
  if (!options.has_seed()) options.set_seed(1);
  if (options.threads() == 0) options.set_threads(1);
  CHECK_OK(AdmitGraph(graph, input.data));
  input.graphs.push_back(std::move(graph));
  return input;
}

absl::StatusOr<std::shared_ptr<const TableEmbedder>> LoadTable(
    const absl::StatusOr<std::string>& checkpoint) {
  GK_RETURN_IF_ERROR(checkpoint.status());
  GK_ASSIGN_OR_RETURN(const std::shared_ptr<const Model> model, LoadModel(*checkpoint));
  return std::dynamic_pointer_cast<const TableEmbedder>(model);
}

absl::StatusOr<std::shared_ptr<const TableEmbedder>> TrainTable(Graph graph,
                                                                const std::string& request) {
  FakeHost host;
  return LoadTable(Train(InputFor(std::move(graph), request), host));
}

std::vector<float> AllVectors(const Embedder& model) {
  const v1::Features rows = InferRows(model, {.graph = model.GraphFor(nullptr).value()}).value();
  return {rows.values().begin(), rows.values().end()};
}

float ScoreOf(const TableEmbedder& model, uint32_t a, uint32_t b) {
  return kernels::Dot(model.vectors()[a], model.vectors()[b], model.vectors().stride);
}

double ShareNearOwnGroup(const TableEmbedder& model, int size) {
  const int nodes = model.GraphFor(nullptr).value()->node_count();
  double near = 0;
  for (int node = 0; node < nodes; ++node) {
    const int best = std::ranges::max(std::views::iota(0, nodes), {}, [&](int other) {
      return other == node ? -1e9F : ScoreOf(model, node, other);
    });
    near += best / size == node / size;
  }
  return near / nodes;
}

}  // namespace graphkiln
