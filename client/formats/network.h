// One network, joined by its ids from a file of edges, a table of nodes and their features.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "client/formats/format.h"

namespace graphkiln {

// After the name of a feature column, it says that the column holds categories, whatever they look
// like.
inline constexpr std::string_view kTextSuffix = ":text";

struct NetworkFiles {
  std::string edges;  // Any graph file that holds one graph. All else may be empty.
  std::string features;
  std::string nodes;
  // Each column is a name, or a position from 1.
  std::string id_column;
  std::string label_column;
  std::vector<std::string> feature_columns;  // Of `features`, or without that of `nodes`.
  // Exact names, which stand in for `feature_columns` in a table that has them all.
  std::vector<std::string> model_columns;
  // Takes even text that looks like ids as categories, for a receiver that picks columns by name.
  bool every_text_column = false;

  bool operator==(const NetworkFiles&) const = default;
};

// An id that only a table has becomes an isolated node. Notes say how many ids matched.
absl::StatusOr<Graph> ReadNetwork(const NetworkFiles& files, const ReadOptions& options,
                                  Notes& notes);

enum class Tables { kNodes, kFeatures, kBoth };

// The second half of ReadNetwork: adds what the tables hold to a graph, which may be empty.
absl::Status JoinTables(const NetworkFiles& files, Tables which, Graph& graph, Notes& notes);

}  // namespace graphkiln
