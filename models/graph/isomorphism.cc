// Colour refinement, with a guess where it stalls. After each refinement the edges that the cells
// already explain are dropped, and the pieces that remain are matched independently. So a failure
// in one piece never revisits the guesses of another, and symmetric parts (leaves, cliques, equal
// branches) need few guesses or none, which keeps the recursion shallow.
#include "models/graph/isomorphism.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "models/graph/components.h"
#include "models/graph/refinement.h"
#include "models/kernels/random.h"

namespace graphkiln {
namespace {

struct Piece {
  Adjacency graph;
  std::vector<int> colors;
};

// The graph whose nodes start at `offset`, with its edges complemented between any two cells that
// are more than half linked. That keeps its isomorphisms, and fully linked cells fall apart.
Adjacency Thinned(const Adjacency& graph, int offset, const Refinement& cells) {
  std::vector<uint32_t> ends;
  std::vector<int> links(cells.cell_count());
  std::vector<int> linked_to(graph.node_count(), -1);
  for (int node = 0; node < graph.node_count(); ++node) {
    const auto keep = [&](int other) {
      if (node < other)
        ends.insert(ends.end(), {static_cast<uint32_t>(node), static_cast<uint32_t>(other)});
    };
    const auto dense = [&](int cell) {
      const auto choices =
          std::ssize(cells.nodes(cell)) / 2 - (cell == cells.cell_of(node + offset));
      return 2 * links[cell] > choices;
    };
    for (const int other : graph.neighbors(node)) {
      ++links[cells.cell_of(other + offset)];
      linked_to[other] = node;
    }
    for (const int other : graph.neighbors(node)) {
      if (!dense(cells.cell_of(other + offset))) keep(other);
    }
    for (const int neighbor : graph.neighbors(node)) {
      const int cell = cells.cell_of(neighbor + offset);
      for (const int member : dense(cell) ? cells.nodes(cell) : std::span<const int>()) {
        const int other = member - offset;
        if (other >= 0 && other < graph.node_count() && linked_to[other] != node) keep(other);
      }
      links[cell] = 0;
    }
  }
  return {graph.node_count(), ends};
}

// What refinement has left open. Lone nodes are left out: any two of a cell match.
std::vector<Piece> OpenPieces(const Adjacency& graph, int offset, const Refinement& cells) {
  const Adjacency thinned = Thinned(graph, offset, cells);
  std::vector<Piece> pieces;
  std::vector<uint32_t> numbers(graph.node_count());
  for (const std::vector<int>& component : ConnectedComponents(thinned)) {
    if (component.size() == 1) continue;
    std::vector<int> colors;
    for (const int node : component) {
      numbers[node] = colors.size();
      colors.push_back(cells.cell_of(node + offset));
    }
    std::vector<uint32_t> ends;
    for (const int node : component) {
      for (const int other : thinned.neighbors(node)) {
        if (node < other) ends.insert(ends.end(), {numbers[node], numbers[other]});
      }
    }
    pieces.push_back({Adjacency(static_cast<int>(colors.size()), ends), std::move(colors)});
  }
  return pieces;
}

uint64_t Key(const Piece& piece) {
  uint64_t key = InvariantHash(piece.graph);
  for (const int color : piece.colors) key += Mix64(color + 1);
  return key;
}

// NOLINTBEGIN(misc-no-recursion): each level works on a part of the one above.
class Search {
 public:
  explicit Search(int64_t effort) : effort_(effort) {}

  bool gave_up() const { return effort_ < 0; }

  bool Match(const Piece& a, const Piece& b) {
    if (a.colors.size() != b.colors.size()) return false;
    Refinement cells(a.graph, b.graph);
    return cells.Start(a.colors, b.colors) && MatchRefined(a.graph, b.graph, cells);
  }

 private:
  bool MatchRefined(const Adjacency& a, const Adjacency& b, const Refinement& cells) {
    if (cells.cell_count() >= a.node_count()) return true;
    const std::vector<Piece> from_a = OpenPieces(a, 0, cells);
    const std::vector<Piece> from_b = OpenPieces(b, a.node_count(), cells);
    if (from_a.size() != from_b.size()) return false;
    const bool stalled = from_a.size() == 1 && from_a[0].graph.node_count() == a.node_count() &&
                         from_a[0].graph.edge_count() == a.edge_count();
    return stalled ? Guess(a, b, cells) : MatchAll(from_a, from_b);
  }

  // Tries every partner for one node of the smallest cell. No cell of a stalled graph is decided.
  bool Guess(const Adjacency& a, const Adjacency& b, const Refinement& cells) {
    std::span<const int> smallest = cells.nodes(0);
    for (int cell = 1; cell < cells.cell_count(); ++cell) {
      if (cells.nodes(cell).size() < smallest.size()) smallest = cells.nodes(cell);
    }
    const int node = std::ranges::min(smallest);
    return std::ranges::any_of(smallest, [&](int partner) {
      if (partner < a.node_count()) return false;
      effort_ -= a.node_count() + a.edge_count();
      if (gave_up()) return false;
      Refinement guessed = cells;
      return guessed.Pair(node, partner) && MatchRefined(a, b, guessed);
    });
  }

  // Sorts the pieces into isomorphism classes, each of which must hold as many from either side.
  bool MatchAll(const std::vector<Piece>& from_a, const std::vector<Piece>& from_b) {
    if (from_a.size() == 1) return Match(from_a[0], from_b[0]);
    struct Class {
      const Piece* example;
      int unmatched;
    };
    absl::flat_hash_map<uint64_t, std::vector<Class>> buckets;
    const auto class_of = [&](const Piece& piece) -> Class& {
      std::vector<Class>& bucket = buckets[Key(piece)];
      for (Class& known : bucket) {
        if (gave_up() || Match(*known.example, piece)) return known;
      }
      return bucket.emplace_back(&piece, 0);
    };
    for (const Piece& piece : from_a) ++class_of(piece).unmatched;
    return std::ranges::all_of(from_b,
                               [&](const Piece& piece) { return class_of(piece).unmatched-- > 0; });
  }

  int64_t effort_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::optional<bool> IsomorphicWithin(const ColoredGraph& a, const ColoredGraph& b, int64_t effort) {
  const int nodes = a.adjacency.node_count();
  if (nodes != b.adjacency.node_count() || a.adjacency.edge_count() != b.adjacency.edge_count()) {
    return false;
  }
  if (a == b) return true;
  absl::flat_hash_map<uint64_t, int> numbers = {{0, 0}};
  const auto whole = [&](const ColoredGraph& graph) {
    Piece piece = {graph.adjacency, std::vector<int>(nodes)};
    std::ranges::transform(graph.colors, piece.colors.begin(), [&](uint64_t color) {
      return numbers.emplace(color, numbers.size()).first->second;
    });
    return piece;
  };
  const Piece first = whole(a);
  Search search(effort);
  const bool match = search.Match(first, whole(b));
  if (search.gave_up()) return std::nullopt;
  return match;
}

bool Isomorphic(const ColoredGraph& a, const ColoredGraph& b) {
  return IsomorphicWithin(a, b, std::numeric_limits<int64_t>::max()) == true;
}

bool Isomorphic(const Adjacency& a, const Adjacency& b) {
  return Isomorphic(ColoredGraph(a), ColoredGraph(b));
}

}  // namespace graphkiln
