// Joins an edge list, a table of nodes and features, as a network and as an addition to one.
#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "client/formats/addition.h"
#include "client/formats/network.h"
#include "models/graph/summary.h"
#include "tests/fuzz/file_bundle.h"
#include "tests/fuzz/fuzzer.h"

namespace graphkiln {
namespace {

// A sparse matrix only states its number of rows, and each becomes a node.
bool MayHaveManyRows(std::string_view input) {
  const auto digit = [](char c, bool /*wanted*/) { return absl::ascii_isdigit(c); };
  return absl::StrContainsIgnoreCase(input, ".mtx") &&
         std::search_n(input.begin(), input.end(), 5, true, digit) != input.end();
}

}  // namespace

bool Fuzz(std::string_view input) {
  if (MayHaveManyRows(input)) return false;
  const FileBundle bundle(input);
  const NetworkFiles files = {
      .edges = bundle.Path("edges.csv"),
      .features = bundle.Path("features"),
      .nodes = bundle.Path("nodes"),
      .id_column = bundle.Flag("--id"),
      .label_column = bundle.Flag("--label"),
      .feature_columns = absl::StrSplit(bundle.Flag("--columns"), ',', absl::SkipEmpty())};
  Notes notes;
  ReadAddition(files, bundle.Options(), notes).IgnoreError();
  absl::StatusOr<Graph> graph = ReadNetwork(files, bundle.Options(), notes);
  v1::DataSummary summary;
  return graph.ok() && AdmitGraph(*graph, summary).ok();
}

}  // namespace graphkiln
