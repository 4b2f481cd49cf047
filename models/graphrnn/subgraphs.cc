#include "models/graphrnn/subgraphs.h"

#include <algorithm>
#include <limits>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_format.h"
#include "models/graph/status_macros.h"
#include "models/graphrnn/limits.h"
#include "models/graphrnn/part_grower.h"

namespace graphkiln::graphrnn {
namespace {

// A smaller graph has no parts worth learning.
constexpr int kSmallestNetwork = 20;
constexpr int kDefaultCount = 2'000;
constexpr int kLargestDefaultSize = 100;
constexpr int kDefaultHops = 2;

constexpr int kMostParts = 1'000'000;
// Nodes, edges and feature values, over all the parts.
constexpr int64_t kMostEntries = 100'000'000;

// Validation takes about one part in this many, and one edge of the network in this many.
constexpr int kHeldOutOneIn = 10;
constexpr int kMostHeldOut = 200;
// Of the edges. It needs one part, which is made smaller if it would take more.
constexpr double kLargestShareHeldOut = 0.2;
constexpr int kDrawsPerPart = 20;

bool ShapesSubgraphs(const v1::GraphRnnOptions& options) {
  return options.subgraph_count() > 0 || options.subgraph_size() > 0 || options.subgraph_hops() > 0;
}

absl::Status CheckRange(std::string_view field, uint32_t value, uint32_t most) {
  if (value != 1 && value <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("graphrnn.%s is %d, but must be from 2 to %d", field, value, most));
}

absl::Status CheckEntries(int64_t entries) {
  if (entries <= kMostEntries) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "the subgraphs would hold more than %d nodes, edges and feature values; lower "
      "graphrnn.subgraph_count or subgraph_size",
      kMostEntries));
}

}  // namespace

bool DrawsSubgraphs(const v1::GraphRnnOptions& options, const v1::DataSummary& data) {
  if (options.subgraphs() != v1::SUBGRAPH_KIND_UNSPECIFIED) {
    return options.subgraphs() != v1::SUBGRAPH_KIND_NONE;
  }
  return ShapesSubgraphs(options) || (data.graphs() == 1 && data.nodes() >= kSmallestNetwork);
}

void SettleSubgraphOptions(const v1::DataSummary& data, v1::GraphRnnOptions& options) {
  if (options.subgraphs() == v1::SUBGRAPH_KIND_UNSPECIFIED) {
    options.set_subgraphs(options.subgraph_hops() > 0 ? v1::SUBGRAPH_KIND_EGO
                                                      : v1::SUBGRAPH_KIND_WALK);
  }
  if (options.subgraphs() == v1::SUBGRAPH_KIND_EGO && options.subgraph_hops() == 0) {
    options.set_subgraph_hops(kDefaultHops);
  }
  if (options.subgraph_count() == 0) options.set_subgraph_count(kDefaultCount);
  if (options.subgraph_size() == 0) {
    options.set_subgraph_size(std::clamp<int>(data.max_nodes() / 3, 2, kLargestDefaultSize));
  }
}

absl::Status CheckSubgraphOptions(const v1::GraphRnnOptions& options, const v1::DataSummary& data) {
  if (!v1::SubgraphKind_IsValid(options.subgraphs())) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "graphrnn.subgraphs is %d, which this server doesn't know", options.subgraphs()));
  }
  if (options.subgraph_hops() > 0 && options.subgraphs() == v1::SUBGRAPH_KIND_WALK) {
    return absl::InvalidArgumentError(
        "graphrnn.subgraph_hops is for ego networks; leave it out, or set subgraphs to ego");
  }
  if (!DrawsSubgraphs(options, data)) {
    if (!ShapesSubgraphs(options)) return absl::OkStatus();
    return absl::InvalidArgumentError(
        "graphrnn.subgraphs is none, so leave out subgraph_count, subgraph_size and subgraph_hops");
  }
  GK_RETURN_IF_ERROR(CheckRange("subgraph_count", options.subgraph_count(), kMostParts));
  GK_RETURN_IF_ERROR(CheckRange("subgraph_size", options.subgraph_size(), kMaxGraphNodes));
  if (data.edges() == data.self_loops()) {
    return absl::InvalidArgumentError(
        "the network has no edge between two nodes, so it has no subgraphs to learn from; to learn "
        "it whole, set graphrnn.subgraphs to none (--subgraphs none)");
  }
  if (data.nodes() + 2 * data.edges() > std::numeric_limits<int>::max()) {
    return absl::InvalidArgumentError("the graphs are too many to draw subgraphs from; give fewer");
  }
  v1::GraphRnnOptions settled = options;
  SettleSubgraphOptions(data, settled);
  return CheckEntries(int64_t{settled.subgraph_count()} *
                      std::min(settled.subgraph_size(), data.max_nodes()));
}

absl::StatusOr<Subgraphs> DrawSubgraphs(std::span<const Graph> network,
                                        const v1::GraphRnnOptions& options, Random random) {
  const Atlas atlas(network);
  std::vector<int> starts;
  for (int node = 0; node < atlas.node_count(); ++node) {
    if (!atlas.links(node).empty()) starts.push_back(node);
  }
  PartGrower grower(atlas);
  const int size = options.subgraph_size();
  const int hops = std::min<uint32_t>(options.subgraph_hops(), size);
  const auto draw = [&](int most) {
    const int start = starts[random.Below(starts.size())];
    if (options.subgraphs() == v1::SUBGRAPH_KIND_EGO) return grower.Ego(start, most, hops, random);
    return grower.Walk(start, std::max(2, most - random.Below(most / 2 + 1)), random);
  };

  Subgraphs parts;
  int64_t entries = 0;
  const auto keep = [&](const Atlas::Part& part) {
    const Graph& graph = parts.graphs.emplace_back(atlas.Cut(part, !options.ignore_labels()));
    entries += graph.node_count() + EdgeCount(graph) + graph.node_features().values_size();
    return CheckEntries(entries);
  };

  const int count = options.subgraph_count();
  absl::flat_hash_set<int> held_out;
  for (int most = size; parts.held_out < std::clamp(count / kHeldOutOneIn, 1, kMostHeldOut);) {
    const Atlas::Part part = draw(most);
    const auto more =
        std::ranges::count_if(part.edges, [&](int edge) { return !held_out.contains(edge); });
    if (parts.held_out > 0 && held_out.size() + more > atlas.edge_count() / kHeldOutOneIn) break;
    if (most > 2 && more > atlas.edge_count() * kLargestShareHeldOut) {
      most = std::max<int>(2, part.nodes.size() * 3 / 4);
      continue;
    }
    held_out.insert(part.edges.begin(), part.edges.end());
    GK_RETURN_IF_ERROR(keep(part));
    ++parts.held_out;
  }
  for (const int edge : held_out) grower.Bar(edge);
  parts.share_of_edges_held_out = static_cast<double>(held_out.size()) / atlas.edge_count();

  for (int draws = 0; parts.graphs.size() < count && draws < kDrawsPerPart * count; ++draws) {
    if (const Atlas::Part part = draw(size); !part.edges.empty()) GK_RETURN_IF_ERROR(keep(part));
  }
  if (parts.graphs.size() > parts.held_out) return parts;
  return absl::InvalidArgumentError(absl::StrFormat(
      "the network's %d edges are too few to both learn from and hold out; to learn it whole, set "
      "graphrnn.subgraphs to none (--subgraphs none)",
      atlas.edge_count()));
}

}  // namespace graphkiln::graphrnn
