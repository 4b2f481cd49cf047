#include "tests/models/graphrnn/support.h"

#include <utility>

#include "absl/log/check.h"
#include "models/graph/summary.h"
#include "models/graphrnn/recipe.h"

namespace graphkiln::graphrnn {

void PrintTo(const Design& design, std::ostream* out) { *out << HeadName(design.head); }

std::unique_ptr<FusedNetwork> RandomNetwork(const Design& design, float end_bias) {
  std::unique_ptr<FusedNetwork> network = NewFusedNetwork(design);
  network->parameters().Randomize(Random(7));
  NamedArrays arrays = network->parameters().Export();
  arrays["step_output_bias"].values[kEnd] = end_bias;
  CHECK_OK(network->parameters().Import(arrays));
  return network;
}

CheckpointParts PartsOf(FusedNetwork& network, const Design& design) {
  CheckpointParts parts{.source = network.Source(), .parameters = network.parameters().Export()};
  parts.manifest.set_network(NetworkName(design.head));
  v1::GraphRnnOptions& options = *parts.manifest.mutable_graphrnn()->mutable_options();
  if (design.head == Head::kRnn) options.set_head(v1::HEAD_RNN);
  if (design.head == Head::kMlp) options.set_head(v1::HEAD_MLP);
  options.set_window(design.window);
  return parts;
}

std::unique_ptr<Generator> LoadGenerator(std::string_view checkpoint) {
  absl::StatusOr<std::unique_ptr<Model>> model = LoadModel(checkpoint);
  CHECK_OK(model);
  return std::unique_ptr<Generator>(dynamic_cast<Generator*>(model->release()));
}

TrainingInput InputOf(std::vector<Graph> graphs, int steps) {
  TrainingInput input{.graphs = std::move(graphs)};
  for (Graph& graph : input.graphs) CHECK_OK(AdmitGraph(graph, input.data));
  input.request.mutable_graphrnn();
  input.request.mutable_options()->set_steps(steps);
  input.request.mutable_options()->set_threads(1);
  input.request.mutable_options()->set_seed(1);
  return input;
}

v1::GraphScore Score(const Generator& generator, const Graph& graph, int orders) {
  const std::unique_ptr<Scoring> scoring = generator.NewScoring(graph, orders, /*seed=*/1);
  while (!scoring->done()) CHECK_OK(scoring->Advance());
  return scoring->score();
}

}  // namespace graphkiln::graphrnn
