// GraphRNN's stated limits. Its work can grow with the square of a graph's size.
#pragma once

namespace graphkiln::graphrnn {

// Of a graph to train on or to score.
inline constexpr int kMaxGraphNodes = 20'000;
inline constexpr int kMaxGraphEdges = 2'000'000;

inline constexpr int kMaxSampleNodes = 100'000;
inline constexpr int kMaxSampleEdges = 10'000'000;

inline constexpr int kMaxWindow = 5'000;

}  // namespace graphkiln::graphrnn
