// The commands that need no server.
#include <algorithm>

#include "client/cli/arguments.h"
#include "client/cli/commands.h"
#include "client/formats/graph_files.h"
#include "models/graph/summary.h"

namespace graphkiln {
namespace {

struct ConvertArguments : Arguments {
  std::string in;
  std::string format;
  bool structure_only = false;
};

Graph StructureOf(const Graph& graph) {
  Graph bare;
  bare.set_node_count(graph.node_count());
  for (int i = 0; i < EdgeCount(graph); ++i) {
    const auto [source, target] = EdgeAt(graph, i);
    if (source != target) AddEdge(bare, source, target);
  }
  return bare;
}

absl::StatusOr<v1::DataSummary> Admit(const Paths& paths, std::vector<Graph>& graphs) {
  v1::DataSummary summary;
  for (Graph& graph : graphs) {
    const absl::Status status = AdmitGraph(graph, summary);
    if (!status.ok()) return InContext(status, absl::StrJoin(paths, ", "));
  }
  return summary;
}

absl::Status Inspect(const Arguments& args) {
  GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs, LoadFiles(args.input));
  const Paths paths =
      args.input.graphs.empty() ? Paths{args.input.network.edges} : args.input.graphs;
  GK_ASSIGN_OR_RETURN(const v1::DataSummary summary, Admit(paths, graphs));
  return Print(args.json ? ToJson(summary) : FormatTable(SummaryTable(summary)));
}

absl::Status Convert(const ConvertArguments& args) {
  GK_ASSIGN_OR_RETURN(GraphWriter writer, GraphWriter::Create(args.out, args.format));
  GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs, LoadGraphs({args.in}, args.input.reading));
  if (args.structure_only) std::ranges::transform(graphs, graphs.begin(), StructureOf);
  GK_ASSIGN_OR_RETURN(const v1::DataSummary summary, Admit({args.in}, graphs));
  for (const Graph& graph : graphs) GK_RETURN_IF_ERROR(writer.Add(graph));
  Notes notes;
  if (summary.repeated_edges() > 0) {
    notes.push_back(absl::StrCat("repeated edges merged: ", summary.repeated_edges()));
  }
  GK_RETURN_IF_ERROR(writer.Finish(&notes));
  TellNotes(notes);
  return args.json && args.out != kStandardOutput ? Print(ToJson(summary)) : absl::OkStatus();
}

}  // namespace

void AddFileCommands(Command root) {
  const Command inspect = root.Add("inspect", "Say what graph files hold; needs no server");
  AddFileFlags(inspect, inspect.Runs(Inspect).input, "PATH");

  const Command convert = root.Add("convert", "Change graphs' format; needs no server");
  ConvertArguments& args = convert.Runs(Convert);
  convert.Text("IN", "PATH", args.in, "A graph file or a folder").Required();
  AddOut(convert, "OUT", args, "Its ending gives the format").Required();
  AddFormat(convert, args.format);
  AddReadingFlags(convert, args.input.reading);
  convert.Switch("--structure-only", args.structure_only,
                 "Drop direction, self-loops, ids, labels, weights and features");
}

}  // namespace graphkiln
