#include "client/cli/node_arguments.h"

#include "client/cli/model_summary.h"
#include "client/formats/addition.h"
#include "client/formats/id_list.h"

namespace graphkiln {
namespace {

bool IsGiven(const NetworkFiles& files) {
  return !files.edges.empty() || !files.features.empty() || !files.nodes.empty();
}

// Null unless the model reads the graph's own features.
const v1::FeatureSchema* FeaturesOf(const v1::Manifest& manifest) {
  const v1::GnnManifest* gnn = GnnOf(manifest);
  const bool own = gnn != nullptr && gnn->features().source() == v1::FEATURE_SOURCE_UNSPECIFIED;
  return own ? &gnn->features() : nullptr;
}

// Has the files give the features that the model was trained on.
void FitToModel(const v1::FeatureSchema* schema, NetworkFiles& files) {
  if (schema == nullptr) {
    if (!files.features.empty())
      Tell("note: " + files.features + " isn't read, because the model takes no features");
    files.features.clear();
    files.feature_columns.clear();
    if (files.nodes.empty()) files.id_column.clear();
  } else if (files.feature_columns.empty()) {
    for (const v1::FeatureColumn& column : schema->columns()) {
      if (column.name().empty()) continue;
      files.model_columns.push_back(
          absl::StrCat(column.name(), column.categories().empty() ? "" : kTextSuffix));
    }
  }
}

// Leaves what serving reads, and returns the ids, labels and splits.
Graph TakeAnswers(Graph& graph, bool keep_features) {
  Graph answers;
  if (graph.has_node_labels()) {
    answers.set_node_count(graph.node_count());
    *answers.mutable_node_ids() = graph.node_ids();
    answers.mutable_node_labels()->Swap(graph.mutable_node_labels());
    answers.mutable_node_splits()->Swap(graph.mutable_node_splits());
  }
  graph.clear_node_labels();
  graph.clear_node_splits();
  graph.clear_edge_labels();
  if (!keep_features) graph.clear_node_features();
  return answers;
}

// A bare edge list is as directed as the graph that it joins.
absl::StatusOr<std::vector<Graph>> LoadAddition(const Client& client, const v1::GraphSource& base,
                                                const NetworkFiles& files, ReadOptions options) {
  v1::Dataset dataset;
  if (base.has_dataset()) {
    GK_ASSIGN_OR_RETURN(dataset,
                        client.GetDataset({base.dataset().name(), base.dataset().version()}));
  } else if (!base.graphs().empty()) {
    dataset.mutable_summary()->set_directed(base.graphs(0).directed());
    dataset.mutable_summary()->set_bipartite(base.graphs(0).bipartite());
  }
  Notes notes;
  options = OptionsForAddition(files, std::move(options), dataset.summary(), notes);
  absl::StatusOr<std::vector<Graph>> graphs = ReadAddition(files, options, notes);
  if (graphs.ok()) TellNotes(notes);
  return graphs;
}

}  // namespace

void AddNodeFlags(Command command, NodeArguments& args) {
  AddName(command, "MODEL", args);
  AddGraphFlags(command, args.input);
  command.Text("--add-edges", "FILE", args.addition.edges, "Edges to add, for this command alone");
  command.Text("--add-features", "FILE", args.addition.features, "The new nodes' features");
  command.List("--ids", "ID", args.ids, "The nodes to answer for, with commas between")
      .Excludes(command.Text("--ids-file", "FILE", args.ids_file, "The same, one on each line"));
}

absl::StatusOr<NodeData> LoadNodeData(const Client& client, const NodeArguments& args) {
  NodeData data{.ids = args.ids};
  GK_ASSIGN_OR_RETURN(data.model, ParseModelName("model", args.name));
  if (!args.ids_file.empty()) {
    absl::StatusOr<std::vector<std::string>> ids = ReadIdList(args.ids_file);
    GK_RETURN_IF_ERROR(InContext(ids.status(), args.ids_file));
    data.ids = *std::move(ids);
  }
  GraphInput input = args.input;
  NetworkFiles addition = args.addition;
  addition.id_column = input.network.id_column;
  addition.feature_columns = input.network.feature_columns;
  bool keep_features = true;
  if (IsGiven(input.network) || !input.graphs.empty() || IsGiven(addition)) {
    GK_ASSIGN_OR_RETURN(const v1::Model model, client.GetModel(data.model));
    data.model.version = model.version();
    const v1::FeatureSchema* schema = FeaturesOf(model.manifest());
    // An addition to a dataset needs that dataset's features, whatever the model reads.
    keep_features = schema != nullptr || !input.dataset.empty();
    FitToModel(schema, input.network);
    if (input.dataset.empty()) FitToModel(schema, addition);
  }
  if (!input.empty() || IsGiven(input.network) || IsGiven(addition)) {
    GK_RETURN_IF_ERROR(LoadSource(input, data.source));
  }
  for (Graph& graph : *data.source.mutable_graphs()) {
    data.answers.push_back(TakeAnswers(graph, keep_features));
  }
  if (IsGiven(addition)) {
    GK_ASSIGN_OR_RETURN(data.additions, LoadAddition(client, data.source, addition, input.reading));
    for (Graph& graph : data.additions) TakeAnswers(graph, keep_features);
  }
  return data;
}

}  // namespace graphkiln
