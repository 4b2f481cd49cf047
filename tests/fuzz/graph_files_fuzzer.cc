// Reads a folder of graph files in any format, then writes the first graph and reads it back.
#include "absl/log/check.h"
#include "client/formats/graph_files.h"
#include "models/graph/summary.h"
#include "tests/fuzz/file_bundle.h"
#include "tests/fuzz/fuzzer.h"

namespace graphkiln {
namespace {

void CheckReadsBack(const Graph& graph, const Format& format) {
  const std::unique_ptr<Encoder> encoder = format.make_encoder();
  std::string text;
  if (!encoder->Add(graph, text).ok()) return;
  Notes notes;
  encoder->Finish(text, notes);
  std::vector<Graph> read;
  CHECK_OK(format.read(text, {}, read, notes)) << format.ending << "\n" << text;
  CHECK_EQ(read.size(), 1) << format.ending << "\n" << text;
  CHECK_EQ(read[0].node_count(), graph.node_count()) << format.ending << "\n" << text;
  CHECK_EQ(EdgeCount(read[0]), EdgeCount(graph)) << format.ending << "\n" << text;
}

}  // namespace

bool Fuzz(std::string_view input) {
  const FileBundle bundle(input);
  absl::StatusOr<std::vector<Graph>> graphs =
      ReadGraphs(bundle.folder(), nullptr, bundle.Options());
  if (!graphs.ok()) return false;
  v1::DataSummary summary;
  for (Graph& graph : *graphs) {
    if (graph.node_count() > kMaxFuzzedNodes || !AdmitGraph(graph, summary).ok()) return false;
  }
  for (const std::string_view ending : {".s6", ".json", ".graphml", ".gml", ".mtx", ".csv"}) {
    const Format& format = *FindFormat(ending);
    if (TraitsOf(graphs->front(), ~format.holds) == 0) CheckReadsBack(graphs->front(), format);
  }
  return true;
}

}  // namespace graphkiln
