#include "client/formats/edge_rows.h"

#include <algorithm>
#include <future>
#include <thread>

#include "absl/strings/strip.h"
#include "client/formats/text_file.h"
#include "models/graph/bipartite.h"
#include "models/graph/status_macros.h"
#include "models/graph/validate.h"
#include "models/kernels/huge_pages.h"

namespace graphkiln {
namespace {

absl::Status AddWeight(const TextTable& table, const Cells& row, int column, Graph& graph) {
  std::string_view cell = row[column];
  if (cell == "{}") return absl::OkStatus();
  // NetworkX gives only some edges a weight, and the others weigh 1.
  if (absl::ConsumePrefix(&cell, "{'weight': ") && absl::ConsumeSuffix(&cell, "}")) {
    if (const std::optional<double> weight = ParseNumber(cell)) {
      graph.add_edge_weights(*weight);
      return absl::OkStatus();
    }
  }
  GK_ASSIGN_OR_RETURN(const float weight, table.Number(row, column));
  graph.add_edge_weights(weight);
  return absl::OkStatus();
}

// A bipartite graph that was written as an edge list has the prefixes already.
std::string OnSide(std::string_view prefix, std::string_view id) {
  return absl::StrCat(prefix, absl::StripPrefix(id, prefix));
}

absl::Status ReadRows(const TextTable& table, const EdgeColumns& columns, NodeIndex& nodes,
                      Graph& graph) {
  int edges = 0;
  GK_RETURN_IF_ERROR(table.ForEachRow([&](const Cells& row) {
    const std::string_view source = row[columns.source];
    const std::string_view target = row[columns.target];
    if (source.empty() || target.empty()) return Invalid("an edge needs two ids, and one is empty");
    if (++edges > kMaxEdges) return Invalid("a graph may have at most ", kMaxEdges, " edges");
    if (graph.bipartite()) {
      nodes.AddEnd(OnSide(kSourcePrefix, source), graph);
      nodes.AddEnd(OnSide(kTargetPrefix, target), graph);
    } else {
      nodes.AddEnd(source, graph);
      nodes.AddEnd(target, graph);
    }
    if (columns.weight < 0) return absl::OkStatus();
    if (row[columns.weight] != "{}") graph.mutable_edge_weights()->Resize(edges - 1, 1);
    return AddWeight(table, row, columns.weight, graph);
  }));
  nodes.Flush(graph);
  if (!graph.edge_weights().empty()) graph.mutable_edge_weights()->Resize(edges, 1);
  return edges > 0 ? absl::OkStatus() : Invalid("it has a header, but no edges");
}

// Adds edges that were read with an index of their own.
void AppendPart(const NodeIndex& own, const Graph& part, NodeIndex& nodes, Graph& graph) {
  Graph numbers;
  for (uint32_t node = 0; node < own.size(); ++node) nodes.AddEnd(own.id(node), numbers);
  nodes.Flush(numbers);
  const bool weighted = !graph.edge_weights().empty() || !part.edge_weights().empty();
  if (weighted) graph.mutable_edge_weights()->Resize(EdgeCount(graph), 1);
  graph.mutable_edge_weights()->MergeFrom(part.edge_weights());
  for (const uint32_t end : part.edges()) graph.add_edges(numbers.edges(end));
  if (weighted) graph.mutable_edge_weights()->Resize(EdgeCount(graph), 1);
}

}  // namespace

absl::Status ReadEdges(const TextTable& table, const EdgeColumns& columns, NodeIndex& nodes,
                       Graph& graph) {
  // Each part indexes most ids anew, and they are joined on one thread, so many don't pay.
  constexpr unsigned kMaxThreads = 4;
  const auto parts = table.Split(std::min(std::thread::hardware_concurrency(), kMaxThreads));
  if (parts.size() == 1) return ReadRows(table, columns, nodes, graph);

  std::vector<NodeIndex> indexes(parts.size());
  std::vector<Graph> graphs(parts.size(), graph);
  std::vector<std::future<absl::Status>> reads;
  for (size_t i = 0; i < parts.size(); ++i) {
    // An end takes at least two bytes. The first part makes room for the others.
    const size_t most_ends = (i == 0 ? table : parts[i]).bytes() / 2;
    ReserveLarge(*graphs[i].mutable_edges(), std::min<size_t>(most_ends, 2 * kMaxEdges));
    reads.push_back(std::async(
        std::launch::async, [&, i] { return ReadRows(parts[i], columns, indexes[i], graphs[i]); }));
  }
  int64_t edges = 0;
  bool ok = true;
  for (size_t i = 0; i < parts.size(); ++i) {
    ok = reads[i].get().ok() && ok;
    edges += EdgeCount(graphs[i]);
  }
  // Only the whole table shows whether an error is real, and on which line.
  if (!ok || edges > kMaxEdges) return ReadRows(table, columns, nodes, graph);
  nodes = std::move(indexes[0]);
  graph = std::move(graphs[0]);
  for (size_t i = 1; i < parts.size(); ++i) AppendPart(indexes[i], graphs[i], nodes, graph);
  return absl::OkStatus();
}

}  // namespace graphkiln
