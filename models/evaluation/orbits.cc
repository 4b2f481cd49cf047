// Only triangles are listed one by one. The other counts follow from degrees, from triangles per
// edge and from paths of two edges, so a hub's billions of stars cost one multiplication.
#include "models/evaluation/orbits.h"

#include <bit>
#include <utility>
#include <vector>

#include "models/graph/triangles.h"

namespace graphkiln {
namespace {

int64_t Pairs(int64_t n) { return n * (n - 1) / 2; }

// The transitive triples of a directed graph given as a bit matrix with rows of `words` words.
int64_t CountTransitiveTriples(const std::vector<uint64_t>& matrix, int words) {
  int64_t triples = 0;
  for (int i = 0; i < std::ssize(matrix); ++i) {
    const uint64_t* row = &matrix[i - i % words];
    for (uint64_t bits = matrix[i]; bits != 0; bits &= bits - 1) {
      const uint64_t* next = &matrix[(i % words * 64 + std::countr_zero(bits)) * words];
      for (int word = 0; word < words; ++word) triples += std::popcount(row[word] & next[word]);
    }
  }
  return triples;
}

struct Cliques {
  std::vector<int> triangles;  // On each arc.
  int64_t of_four = 0;
};

Cliques CountCliques(const Arcs& arcs) {
  const auto& [starts, heads] = arcs;
  Cliques cliques{.triangles = std::vector<int>(heads.size())};
  std::vector<int> place(starts.size(), -1);  // Among the heads of the node in hand.
  std::vector<uint64_t> links;                // Between those heads.
  for (int node = 0; node + 1 < std::ssize(starts); ++node) {
    const int first = starts[node];
    const int count = starts[node + 1] - first;
    const int words = (count + 63) / 64;
    links.assign(count * words, 0);
    for (int i = 0; i < count; ++i) place[heads[first + i]] = i;
    for (int i = 0; i < count; ++i) {
      for (int arc = starts[heads[first + i]]; arc < starts[heads[first + i] + 1]; ++arc) {
        const int j = place[heads[arc]];
        if (j < 0) continue;
        for (const int side : {first + i, first + j, arc}) ++cliques.triangles[side];
        links[i * words + j / 64] |= uint64_t{1} << (j % 64);
      }
    }
    for (int i = 0; i < count; ++i) place[heads[first + i]] = -1;
    cliques.of_four += CountTransitiveTriples(links, words);
  }
  return cliques;
}

// With or without chords. Each is two paths from its highest node to the opposite one.
int64_t CountFourCycles(const Adjacency& graph) {
  int64_t cycles = 0;
  std::vector<int> paths(graph.node_count());
  std::vector<int> counted_for(graph.node_count(), -1);
  for (int top = 0; top < graph.node_count(); ++top) {
    for (const int middle : graph.neighbors(top)) {
      if (!Below(graph, middle, top)) continue;
      for (const int far : graph.neighbors(middle)) {
        if (!Below(graph, far, top)) continue;
        if (std::exchange(counted_for[far], top) != top) paths[far] = 0;
        cycles += paths[far]++;
      }
    }
  }
  return cycles;
}

}  // namespace

std::array<int64_t, kOrbits> CountOrbits(const Adjacency& graph) {
  const Arcs arcs(graph);
  const Cliques cliques = CountCliques(arcs);

  // First as subgraphs that may have further edges.
  int64_t wedges = 0;
  int64_t triangles = 0;
  int64_t paths = 0;
  int64_t stars = 0;
  int64_t paws = 0;
  int64_t diamonds = 0;
  for (int node = 0; node < graph.node_count(); ++node) {
    const int64_t degree = graph.degree(node);
    wedges += Pairs(degree);
    stars += Pairs(degree) * (degree - 2) / 3;
    for (int arc = arcs.starts[node]; arc < arcs.starts[node + 1]; ++arc) {
      const int64_t other_degree = graph.degree(arcs.heads[arc]);
      const int64_t shared = cliques.triangles[arc];
      triangles += shared;
      paths += (degree - 1) * (other_degree - 1) - shared;
      paws += shared * (degree + other_degree - 4);
      diamonds += Pairs(shared);
    }
  }
  triangles /= 3;
  paws /= 2;

  // Then without the copies that lie inside denser graphlets.
  const int64_t complete = cliques.of_four;
  diamonds -= 6 * complete;
  const int64_t cycles = CountFourCycles(graph) - diamonds - 3 * complete;
  paws -= 4 * diamonds + 12 * complete;
  stars -= paws + 2 * diamonds + 4 * complete;
  paths -= 4 * cycles + 2 * paws + 6 * diamonds + 12 * complete;
  wedges -= 3 * triangles;

  const int64_t edges = graph.edge_count();
  return {2 * edges, 2 * wedges, wedges,       3 * triangles, 2 * paths,
          2 * paths, 3 * stars,  stars,        4 * cycles,    paws,
          2 * paws,  paws,       2 * diamonds, 2 * diamonds,  4 * complete};
}

}  // namespace graphkiln
