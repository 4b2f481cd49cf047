// Whether two graphs are the same: in structure alone for an Adjacency, and in labels and direction
// too for a ColoredGraph. Everything here is thread-safe.
#pragma once

#include <cstdint>
#include <optional>

#include "models/graph/adjacency.h"
#include "models/graph/colored_graph.h"

namespace graphkiln {

// Equal for isomorphic graphs, and nearly always different for others, though not for strongly
// regular ones. Checkpoints store it, so its values must never change.
uint64_t InvariantHash(const Adjacency& graph);
uint64_t InvariantHash(const ColoredGraph& graph);

// Exact. Graphs that were built to defeat colour refinement can take exponential time.
bool Isomorphic(const Adjacency& a, const Adjacency& b);
bool Isomorphic(const ColoredGraph& a, const ColoredGraph& b);

// The same, but gives up once its guesses have cost `effort`. Each guess costs the number of nodes
// and edges that are still unmatched.
std::optional<bool> IsomorphicWithin(const ColoredGraph& a, const ColoredGraph& b, int64_t effort);

}  // namespace graphkiln
