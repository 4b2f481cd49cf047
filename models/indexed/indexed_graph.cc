#include "models/indexed/indexed_graph.h"

#include <algorithm>
#include <utility>

namespace graphkiln {
namespace {

// Merges from the back, so that a hub's list stays where it is if only later nodes join it.
void MergeInto(NeighborScratch& all, const Neighbors& more, bool weighted) {
  size_t old = all.nodes.size();
  size_t added = more.size();
  all.nodes.resize(old + added);
  if (weighted) all.weights.resize(old + added);
  while (added > 0) {
    const size_t to = old + added - 1;
    const bool from_old = old > 0 && all.nodes[old - 1] > more.nodes[added - 1];
    all.nodes[to] = from_old ? all.nodes[--old] : more.nodes[--added];
    if (weighted) all.weights[to] = from_old ? all.weights[old] : more.weights[added];
  }
}

}  // namespace

IndexedGraph::IndexedGraph(std::vector<Segment> segments, size_t settled,
                           std::shared_ptr<const v1::Features> columns)
    : segments_(std::move(segments)),
      settled_(settled),
      columns_(std::move(columns)),
      kind_(segments_.back().header().kind),
      bounds_{0, segments_.back().end_node()},
      fingerprint_(kind_.directed) {
  for (const Segment& segment : segments_) {
    edge_count_ += segment.header().edge_count;
    self_loops_ += segment.header().self_loops;
    fingerprint_ += segment.header().fingerprint;
  }
}

absl::StatusOr<IndexedGraph::Pointer> IndexedGraph::FromSegments(std::vector<Segment> segments) {
  uint32_t nodes = 0;
  std::string_view serialized;
  for (const Segment& segment : segments) {
    if (segment.header().first_node != std::exchange(nodes, segment.end_node())) {
      return absl::DataLossError("the parts of its index don't follow each other");
    }
    if (!segment.columns().empty()) serialized = segment.columns();
  }
  auto columns = std::make_shared<v1::Features>();
  if (segments.empty() || !columns->ParseFromString(serialized)) {
    return absl::DataLossError("its index is missing or can't be parsed");
  }
  const size_t settled = segments.size();
  return Pointer(new IndexedGraph(std::move(segments), settled, std::move(columns)));
}

std::span<const uint32_t> IndexedGraph::graph_bounds() const {
  return first().graph_bounds().empty() ? bounds_ : first().graph_bounds();
}

std::optional<uint32_t> IndexedGraph::Find(std::string_view id) const {
  for (const Segment& segment : segments_) {
    if (const std::optional<uint32_t> node = segment.Find(id)) return node;
  }
  return std::nullopt;
}

std::optional<float> IndexedGraph::WeightOf(uint32_t source, uint32_t target) const {
  for (const Segment& segment : segments_) {
    const Neighbors some = segment.NeighborsAt(segment.RowOf(source), Direction::kOut);
    const auto found = std::ranges::lower_bound(some.nodes, target);
    if (found != some.nodes.end() && *found == target)
      return some.weight(found - some.nodes.begin());
  }
  return std::nullopt;
}

Neighbors IndexedGraph::GatherNeighbors(uint32_t node, Direction direction,
                                        NeighborScratch& scratch) const {
  Neighbors all;
  for (const Segment& segment : segments_) {
    const Neighbors more = segment.NeighborsAt(segment.RowOf(node), direction);
    if (more.nodes.empty()) continue;
    if (all.nodes.empty()) {
      all = more;
      continue;
    }
    if (all.nodes.data() != scratch.nodes.data()) {
      scratch.nodes.assign(all.nodes.begin(), all.nodes.end());
      scratch.weights.assign(all.weights.begin(), all.weights.end());
    }
    MergeInto(scratch, more, weighted());
    all = {scratch.nodes, scratch.weights};
  }
  return all;
}

}  // namespace graphkiln
