#include "client/cli/commands.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/ascii.h"
#include "client/cli/interrupts.h"
#include "client/formats/graph_files.h"

namespace graphkiln {

Client Connect(const Arguments& args) {
  return Client(args.server).WithStopToken(InterruptToken());
}

absl::StatusOr<std::vector<Graph>> LoadGraphs(const Paths& paths, const ReadOptions& options) {
  std::vector<Graph> all;
  Notes notes;
  for (const std::string& path : paths) {
    GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs, ReadGraphs(path, &notes, options));
    std::ranges::move(graphs, std::back_inserter(all));
  }
  TellNotes(notes);
  return all;
}

absl::Status LoadGraphs(const Paths& paths, const ReadOptions& options, v1::GraphSource& source) {
  GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs, LoadGraphs(paths, options));
  for (Graph& graph : graphs) *source.add_graphs() = std::move(graph);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Graph>> LoadGraphsOrNetwork(const Arguments& args) {
  if (args.graphs.empty() == args.network.edges.empty()) {
    return absl::InvalidArgumentError("give either the paths of a set of graphs or --edges FILE");
  }
  if (!args.graphs.empty()) return LoadGraphs(args.graphs, args.reading);
  Notes notes;
  std::vector<Graph> graphs(1);
  GK_ASSIGN_OR_RETURN(graphs[0], ReadNetwork(args.network, args.reading, notes));
  TellNotes(notes);
  return graphs;
}

absl::Status LoadSource(const Arguments& args, v1::GraphSource& source) {
  if (args.graphs.empty() == args.dataset.empty()) {
    return absl::InvalidArgumentError("give either --graphs PATH... or --dataset NAME");
  }
  if (args.dataset.empty()) return LoadGraphs(args.graphs, args.reading, source);
  GK_ASSIGN_OR_RETURN(const VersionedName dataset, ParseVersionedName("--dataset", args.dataset));
  source.mutable_dataset()->set_name(dataset.name);
  source.mutable_dataset()->set_version(dataset.version);
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<OutputFile>> OpenOutput(
    const Arguments& args, std::initializer_list<std::string_view> endings) {
  if (args.out.empty()) return OutputFile::Create(kStandardOutput);
  const std::filesystem::path path = args.out;
  const std::string ending = absl::AsciiStrToLower(path.extension().native());
  if (IsStream(path) || std::ranges::count(endings, ending) > 0) return OutputFile::Create(path);
  return absl::InvalidArgumentError(
      absl::StrCat("can't write ", args.out, ": it must end in ", absl::StrJoin(endings, " or ")));
}

Table SummaryTable(const v1::DataSummary& summary) {
  Table table = {
      {"graphs", absl::StrCat(summary.graphs())},
      {"nodes", absl::StrCat(summary.nodes())},
      {"edges", absl::StrCat(summary.edges())},
      {"directed", summary.directed() ? "yes" : "no"},
      {"self-loops", absl::StrCat(summary.self_loops())},
      {"repeated edges merged", absl::StrCat(summary.repeated_edges())},
      {"empty graphs", absl::StrCat(summary.empty_graphs())},
      {"most nodes", absl::StrCat(summary.max_nodes())},
      {"most edges", absl::StrCat(summary.max_edges())},
  };
  std::vector<std::string_view> extras;
  if (summary.node_labels()) extras.emplace_back("node labels");
  if (summary.edge_labels()) extras.emplace_back("edge labels");
  if (summary.graph_labels()) extras.emplace_back("graph labels");
  if (summary.edge_weights()) extras.emplace_back("edge weights");
  if (summary.node_features()) extras.emplace_back("node features");
  if (summary.rewards()) extras.emplace_back("rewards");
  if (!extras.empty()) table.push_back({"also has", absl::StrJoin(extras, ", ")});
  return table;
}

}  // namespace graphkiln
