// The commands that manage a server's datasets.
#include "client/cli/arguments.h"
#include "client/cli/commands.h"
#include "client/cli/delete_command.h"
#include "client/formats/addition.h"

namespace graphkiln {
namespace {

absl::Status PrintDataset(const Arguments& args, const v1::Dataset& dataset) {
  if (args.json) return Print(ToJson(dataset));
  Table table = SummaryTable(dataset.summary());
  table.insert(table.begin(), {{"dataset", FormatVersion(dataset.name(), dataset.version())},
                               {"created", FormatTime(dataset.create_time())},
                               {"bytes", absl::StrCat(dataset.size_bytes())}});
  return Print(FormatTable(table));
}

absl::Status PutDataset(const Arguments& args) {
  GK_RETURN_IF_ERROR(ValidateName("dataset", args.name));
  GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs, LoadFiles(args.input));
  GK_ASSIGN_OR_RETURN(const auto dataset, Connect(args).PutDataset(args.name, std::move(graphs)));
  return PrintDataset(args, dataset);
}

absl::StatusOr<std::vector<Graph>> LoadAddition(const GraphInput& input,
                                                const v1::DataSummary& dataset) {
  if (!input.graphs.empty()) return LoadFiles(input);
  Notes notes;
  const ReadOptions options = OptionsForAddition(input.network, input.reading, dataset, notes);
  absl::StatusOr<std::vector<Graph>> graphs = ReadAddition(input.network, options, notes);
  if (graphs.ok()) TellNotes(notes);
  return graphs;
}

absl::Status AppendDataset(const Arguments& args) {
  GK_RETURN_IF_ERROR(ValidateName("dataset", args.name));
  const Client client = Connect(args);
  GK_ASSIGN_OR_RETURN(const v1::Dataset latest, client.GetDataset({args.name}));
  GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs, LoadAddition(args.input, latest.summary()));
  GK_ASSIGN_OR_RETURN(const auto response, client.AppendDataset(args.name, std::move(graphs)));
  Tell(
      absl::StrCat("new nodes: ", response.added_nodes(), "; new edges: ", response.added_edges()));
  return PrintDataset(args, response.dataset());
}

absl::Status ListDatasets(const Arguments& args) {
  GK_ASSIGN_OR_RETURN(const std::vector<v1::Dataset> datasets, Connect(args).ListDatasets());
  if (args.json) return Print(ToJson(datasets));
  Table table = {{"NAME", "VERSION", "GRAPHS", "NODES", "EDGES", "BYTES", "CREATED"}};
  for (const v1::Dataset& dataset : datasets) {
    const v1::DataSummary& summary = dataset.summary();
    table.push_back({dataset.name(), absl::StrCat(dataset.version()),
                     absl::StrCat(summary.graphs()), absl::StrCat(summary.nodes()),
                     absl::StrCat(summary.edges()), absl::StrCat(dataset.size_bytes()),
                     FormatTime(dataset.create_time())});
  }
  return Print(FormatTable(table));
}

absl::Status ShowDataset(const Arguments& args) {
  GK_ASSIGN_OR_RETURN(const VersionedName name, ParseVersionedName("dataset", args.name));
  GK_ASSIGN_OR_RETURN(const v1::Dataset dataset, Connect(args).GetDataset(name));
  return PrintDataset(args, dataset);
}

absl::Status DeleteDataset(const DeleteArguments& args) {
  return Delete(args, "dataset", &Client::ListDatasets, &Client::DeleteDataset);
}

}  // namespace

void AddDatasetCommands(Command root) {
  const Command datasets = root.Add("datasets", "Put, append to, list, show or delete datasets");
  const Command put = datasets.Add("put", "Store graphs as a new version");
  Arguments& args = put.Runs(PutDataset);
  AddName(put, "NAME", args);
  AddFileFlags(put, args.input);
  const Command append = datasets.Add("append", "Add nodes and edges, as a new version");
  Arguments& addition = append.Runs(AppendDataset);
  AddName(append, "NAME", addition);
  AddFileFlags(append, addition.input);
  datasets.Add("list", "List every version of every dataset").Runs(ListDatasets);
  const Command show = datasets.Add("show", "Show what a dataset holds");
  AddName(show, "DATASET", show.Runs(ShowDataset));
  AddDeleteCommand(datasets, "DATASET", DeleteDataset);
}

}  // namespace graphkiln
