#include "client/formats/format.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "client/formats/dot.h"
#include "client/formats/edge_list.h"
#include "client/formats/edge_rules.h"
#include "client/formats/gml.h"
#include "client/formats/graph6.h"
#include "client/formats/graphml.h"
#include "client/formats/matrix_market.h"
#include "client/formats/node_link.h"
#include "client/formats/svg_sheet.h"
#include "models/graph/clean.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

// For a format that has nothing to choose.
template <absl::Status (*Read)(std::string_view, std::vector<Graph>&, Notes&)>
absl::Status WithoutOptions(std::string_view text, const ReadOptions& /*options*/,
                            std::vector<Graph>& graphs, Notes& notes) {
  return Read(text, graphs, notes);
}

// Its edges have no order of ends, so as directed edges they go both ways.
absl::Status ReadSixBit(std::string_view text, const ReadOptions& options,
                        std::vector<Graph>& graphs, Notes& notes) {
  const size_t before = graphs.size();
  GK_RETURN_IF_ERROR(ReadGraph6(text, graphs, notes));
  if (options.directed == true)
    std::ranges::for_each(std::span(graphs).subspan(before), AddReverses);
  return absl::OkStatus();
}

constexpr uint32_t kTable = kSelfLoops | kWeights | kNodeIds;
constexpr uint32_t kMatrix = kDirection | kSelfLoops | kWeights | kIsolatedNodes;
constexpr uint32_t kAttributed = kMatrix | kLabels | kNodeIds;
constexpr uint32_t kNodeLink = kAllTraits & ~kTableDetails;
constexpr bool kOneGraph = true;

constexpr auto kFormats = std::to_array<Format>({
    {".g6", kIsolatedNodes, ReadSixBit, EncodeEach<AppendGraph6>},
    {".graph6", kIsolatedNodes, ReadSixBit, EncodeEach<AppendGraph6>},
    {".s6", kIsolatedNodes | kSelfLoops, ReadSixBit, EncodeEach<AppendSparse6>},
    {".sparse6", kIsolatedNodes | kSelfLoops, ReadSixBit, EncodeEach<AppendSparse6>},
    {".jsonl", kNodeLink, WithoutOptions<ReadNodeLinkLines>, EncodeEach<AppendNodeLink>},
    {".json", kNodeLink, WithoutOptions<ReadNodeLink>, MakeNodeLinkEncoder},
    {".svg", kAllTraits, nullptr, MakeSvgSheet},
    {".dot", kAttributed | kSeveralLabels, nullptr, EncodeEach<AppendDot>},
    {".graphml", kAttributed, ReadGraphMl, EncodeEach<AppendGraphMl>, kOneGraph},
    {".gml", kAttributed, ReadGml, EncodeEach<AppendGml>, kOneGraph},
    {".mtx", kMatrix, ReadMatrixMarket, EncodeEach<AppendMatrixMarket>, kOneGraph},
    {".csv", kTable, ReadEdgeList, MakeCsvEncoder, kOneGraph},
    {".tsv", kTable, ReadEdgeList, MakeTsvEncoder, kOneGraph},
    {".txt", kTable | kDirection, ReadEdgeList, EncodeEach<AppendEdgeList>, kOneGraph},
    {".edges", kTable | kDirection, ReadEdgeList, EncodeEach<AppendEdgeList>, kOneGraph},
    {".edgelist", kTable | kDirection, ReadEdgeList, EncodeEach<AppendEdgeList>, kOneGraph},
    {".parquet", kTable, ReadEdgeList, EncodeEach<AppendParquetEdges>, kOneGraph},
    {".konect", 0, ReadEdgeList, nullptr},
});

bool HasIsolatedNode(const Graph& graph) {
  std::vector<bool> linked(graph.node_count());
  for (const uint32_t end : graph.edges()) linked[end] = true;
  return std::ranges::find(linked, false) != linked.end();
}

bool HasSeveralLabels(const Graph& graph) {
  const auto several = [](uint32_t count) { return count > 1; };
  return std::ranges::any_of(graph.node_labels().counts(), several) ||
         std::ranges::any_of(graph.edge_labels().counts(), several);
}

bool HasTableDetails(const Graph& graph) {
  const v1::Features& features = graph.node_features();
  return !graph.node_splits().empty() || !features.row_sizes().empty() ||
         !features.column_names().empty();
}

struct TraitInfo {
  Trait trait;
  std::string_view name;
  bool (*applies)(const Graph&);
};

constexpr auto kTraits = std::to_array<TraitInfo>({
    {kDirection, "direction", [](const Graph& g) { return g.directed(); }},
    {kSelfLoops, "self-loops", [](const Graph& g) { return CountSelfLoops(g) > 0; }},
    {kWeights, "edge weights", [](const Graph& g) { return !g.edge_weights().empty(); }},
    {kLabels, "labels",
     [](const Graph& g) { return g.has_node_labels() || g.has_edge_labels() || g.has_label(); }},
    {kFeatures, "node features", [](const Graph& g) { return g.node_features().width() > 0; }},
    {kRewards, "rewards", [](const Graph& g) { return g.has_reward(); }},
    {kNodeIds, "node ids", [](const Graph& g) { return !g.node_ids().empty(); }},
    {kIsolatedNodes, "isolated nodes", HasIsolatedNode},
    {kSeveralLabels, "several labels on one node or edge", HasSeveralLabels},
    {kTableDetails, "splits, sparse features or named feature columns", HasTableDetails},
});

}  // namespace

uint32_t TraitsOf(const Graph& graph, uint32_t among) {
  uint32_t traits = 0;
  for (const TraitInfo& info : kTraits) {
    if ((among & info.trait) && info.applies(graph)) traits |= info.trait;
  }
  return traits;
}

std::string TraitNames(uint32_t traits) {
  std::vector<std::string_view> names;
  for (const TraitInfo& info : kTraits) {
    if (traits & info.trait) names.push_back(info.name);
  }
  return absl::StrJoin(names, ", ");
}

std::span<const Format> Formats() { return kFormats; }

const Format* FindFormat(std::string_view ending) {
  for (const Format& format : kFormats) {
    if (absl::EqualsIgnoreCase(format.ending, ending)) return &format;
  }
  return nullptr;
}

}  // namespace graphkiln
