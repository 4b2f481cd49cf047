// A graph as a table with a row for each edge.
#pragma once

#include "client/formats/format.h"

namespace graphkiln {

absl::Status ReadEdgeList(std::string_view text, const ReadOptions& options,
                          std::vector<Graph>& graphs, Notes& notes);

// With spaces, under comments that give the direction and name the columns.
absl::Status AppendEdgeList(const Graph& graph, std::string& out);

absl::Status AppendParquetEdges(const Graph& graph, std::string& out);

// With a header, and with quotes where they are needed.
std::unique_ptr<Encoder> MakeCsvEncoder();
std::unique_ptr<Encoder> MakeTsvEncoder();

}  // namespace graphkiln
