// One network, joined by its ids from a file of edges, a table of nodes and their features.
#pragma once

#include <string>
#include <vector>

#include "client/formats/format.h"

namespace graphkiln {

struct NetworkFiles {
  std::string edges;  // Any graph file that holds one graph. All else may be empty.
  std::string features;
  std::string nodes;
  // Each column is a name, or a position from 1.
  std::string id_column;
  std::string label_column;
  std::vector<std::string> feature_columns;  // Of `features`, or without that of `nodes`.

  bool operator==(const NetworkFiles&) const = default;
};

// An id that only a table has becomes an isolated node. Notes say how many ids matched.
absl::StatusOr<Graph> ReadNetwork(const NetworkFiles& files, const ReadOptions& options,
                                  Notes& notes);

}  // namespace graphkiln
