// The commands that need no server.
#include <algorithm>

#include "client/cli/commands.h"
#include "client/formats/graph_files.h"
#include "models/graph/summary.h"

namespace graphkiln {
namespace {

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

}  // namespace

absl::Status Inspect(const Arguments& args) {
  GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs, LoadGraphsOrNetwork(args));
  const Paths paths = args.graphs.empty() ? Paths{args.network.edges} : args.graphs;
  GK_ASSIGN_OR_RETURN(const v1::DataSummary summary, Admit(paths, graphs));
  return Print(args.json ? ToJson(summary) : FormatTable(SummaryTable(summary)));
}

absl::Status Convert(const Arguments& args) {
  GK_ASSIGN_OR_RETURN(GraphWriter writer, GraphWriter::Create(args.out, args.format));
  GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs, LoadGraphs(args.graphs, args.reading));
  if (args.structure_only) std::ranges::transform(graphs, graphs.begin(), StructureOf);
  GK_ASSIGN_OR_RETURN(const v1::DataSummary summary, Admit(args.graphs, graphs));
  for (const Graph& graph : graphs) GK_RETURN_IF_ERROR(writer.Add(graph));
  Notes notes;
  if (summary.repeated_edges() > 0) {
    notes.push_back(absl::StrCat("repeated edges merged: ", summary.repeated_edges()));
  }
  GK_RETURN_IF_ERROR(writer.Finish(&notes));
  TellNotes(notes);
  return args.json && args.out != kStandardOutput ? Print(ToJson(summary)) : absl::OkStatus();
}

}  // namespace graphkiln
