// GraphRNN's stated limits. Its work can grow with the square of a graph's size.
#pragma once

namespace graphkiln::graphrnn {

// Of a graph to train on or to score.
inline constexpr int kMaxGraphNodes = 20'000;
inline constexpr int kMaxGraphEdges = 2'000'000;

inline constexpr int kMaxSampleNodes = 100'000;
inline constexpr int kMaxSampleEdges = 10'000'000;

inline constexpr int kMaxWindow = 5'000;

// Different labels of nodes, of edges or of graphs.
inline constexpr int kMaxLabels = 256;
// Labels of edges, each way round, and pairs of them on mutual edges.
inline constexpr int kMaxEdgeKinds = 256;
// Of node features.
inline constexpr int kMaxColumns = 64;
inline constexpr int kMaxBins = 128;

// Of a graph to grow from.
inline constexpr int kMaxStartNodes = 5'000;
inline constexpr int kMaxStartEdges = 20'000;
inline constexpr int kMaxPieces = 32;  // Its components, if samples must be connected.

// The size that can be asked of planar samples, each of whose links tests the whole graph.
inline constexpr int kMaxPlanarNodes = 10'000;

}  // namespace graphkiln::graphrnn
