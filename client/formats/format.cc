#include "client/formats/format.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "client/formats/graph6.h"
#include "client/formats/node_link.h"
#include "client/formats/svg_sheet.h"
#include "models/graph/clean.h"

namespace graphkiln {
namespace {

constexpr auto kFormats = std::to_array<Format>({
    {".g6", 0, ReadGraph6, EncodeEach<AppendGraph6>},
    {".graph6", 0, ReadGraph6, EncodeEach<AppendGraph6>},
    {".s6", kSelfLoops, ReadGraph6, EncodeEach<AppendSparse6>},
    {".sparse6", kSelfLoops, ReadGraph6, EncodeEach<AppendSparse6>},
    {".jsonl", kAllTraits, ReadNodeLinkLines, EncodeEach<AppendNodeLink>},
    {".json", 0, ReadNodeLink, nullptr},
    {".svg", kAllTraits, nullptr, MakeSvgSheet},
});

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
});

}  // namespace

uint32_t TraitsOf(const Graph& graph) {
  uint32_t traits = 0;
  for (const TraitInfo& info : kTraits) {
    if (info.applies(graph)) traits |= info.trait;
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
