// Writes one network as the files that ReadNetwork joins.
#pragma once

#include <string>

#include "client/formats/graph_files.h"

namespace graphkiln {

// Either may be empty.
struct TablePaths {
  std::string nodes;     // .csv, .tsv or .parquet, for the nodes' labels and splits.
  std::string features;  // Those, .npy or .mtx.
};

// Whatever no table takes goes to `edges`, which must be able to hold it. The graph must be valid,
// with no repeated edge. No file appears until all of them are written.
absl::Status WriteNetwork(Graph graph, GraphWriter edges, const TablePaths& tables, Notes& notes);

}  // namespace graphkiln
