// The TUDataset layout: a set of graphs spread over NAME_A.txt, NAME_graph_indicator.txt and
// others.
#pragma once

#include "client/formats/format.h"
#include "client/formats/graph_sink.h"

namespace graphkiln {

inline constexpr std::string_view kTuEdgesEnding = "_A.txt";
inline constexpr Format kTuFormat = {
    "a TU folder", kDirection | kSelfLoops | kLabels | kFeatures | kIsolatedNodes};

// Reads the set that `edges_file` belongs to, and returns the files that it used. Errors and notes
// name their file.
absl::StatusOr<std::vector<std::filesystem::path>> ReadTuSet(
    const std::filesystem::path& edges_file, const ReadOptions& options, std::vector<Graph>& graphs,
    Notes& notes);

// Writes a set that is named after its folder.
std::unique_ptr<GraphSink> MakeTuSink(std::unique_ptr<OutputFolder> folder);

}  // namespace graphkiln
