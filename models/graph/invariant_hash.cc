#include <algorithm>
#include <vector>

#include "models/graph/components.h"
#include "models/graph/isomorphism.h"
#include "models/kernels/random.h"

namespace graphkiln {
namespace {

// Searches stop after about this many edge visits for each node of the graph, and never start on a
// layer that could take them past the most visits.
constexpr int64_t kVisitsPerNode = 32;
constexpr int64_t kMostVisits = int64_t{1} << 25;

uint64_t Combine(uint64_t first, uint64_t second) { return Mix64(Mix64(first + 1) + second); }

// Mixes each node's colour with its neighbours', as in the Weisfeiler-Leman test.
void Spread(const Adjacency& graph, int rounds, std::vector<uint64_t>& colors) {
  std::vector<uint64_t> next(colors.size());
  for (int round = 0; round < rounds; ++round) {
    for (int node = 0; node < graph.node_count(); ++node) {
      uint64_t around = 0;
      for (const int other : graph.neighbors(node)) around += colors[other];
      next[node] = Combine(colors[node], around);
    }
    colors.swap(next);
  }
}

std::vector<int> NodesOfRarestColor(const std::vector<uint64_t>& colors) {
  std::vector<uint64_t> sorted = colors;
  std::ranges::sort(sorted);
  uint64_t rarest = 0;
  auto fewest = std::ssize(sorted) + 1;
  for (auto run = sorted.begin(); run != sorted.end() && fewest > 1;) {
    const auto end = std::upper_bound(run, sorted.end(), *run);
    if (end - run < fewest) {
      rarest = *run;
      fewest = end - run;
    }
    run = end;
  }
  std::vector<int> nodes;
  for (int node = 0; node < std::ssize(colors); ++node) {
    if (colors[node] == rarest) nodes.push_back(node);
  }
  return nodes;
}

// A hash of the breadth-first layers around one of `roots` nodes. It sees short cycles and long
// distances, to which Spread is blind. `depths` is all -1 before and after.
uint64_t Survey(const Adjacency& graph, const std::vector<uint64_t>& colors, int root,
                int64_t roots, std::vector<int>& depths) {
  uint64_t hash = colors[root];
  std::vector<int> seen = {root};
  depths[root] = 0;
  int64_t visits = 0;
  for (int depth = 0, begin = 0; begin < std::ssize(seen) && seen.size() < depths.size(); ++depth) {
    if (depth >= 2 && visits * roots >= kVisitsPerNode * graph.node_count()) break;
    const int end = static_cast<int>(seen.size());
    for (int i = begin; i < end; ++i) visits += graph.degree(seen[i]);
    if (visits * roots > kMostVisits) break;

    uint64_t layer = 0;
    for (; begin < end; ++begin) {
      for (const int other : graph.neighbors(seen[begin])) {
        layer += depths[other] == depth;
        if (depths[other] >= 0) continue;
        depths[other] = depth + 1;
        seen.push_back(other);
        layer += colors[other];
      }
    }
    hash = Combine(hash, layer);
  }
  for (const int node : seen) depths[node] = -1;
  return hash;
}

uint64_t Hash(const Adjacency& graph, std::vector<uint64_t> colors) {
  colors.resize(graph.node_count());
  for (const std::vector<int>& component : ConnectedComponents(graph)) {
    for (const int node : component) colors[node] += Combine(component.size(), graph.degree(node));
  }
  Spread(graph, 3, colors);
  const std::vector<uint64_t> before = colors;
  const std::vector<int> roots = NodesOfRarestColor(colors);
  std::vector<int> depths(graph.node_count(), -1);
  for (const int root : roots)
    colors[root] = Survey(graph, before, root, std::ssize(roots), depths);
  Spread(graph, 2, colors);

  uint64_t sum = 0;
  for (const uint64_t color : colors) sum += color;
  return Combine(graph.node_count(), sum);
}

}  // namespace

uint64_t InvariantHash(const Adjacency& graph) { return Hash(graph, {}); }

uint64_t InvariantHash(const ColoredGraph& graph) { return Hash(graph.adjacency, graph.colors); }

}  // namespace graphkiln
