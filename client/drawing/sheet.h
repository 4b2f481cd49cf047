#pragma once

#include <span>
#include <string>
#include <string_view>

#include "models/graph/graph.h"

namespace graphkiln {

inline constexpr int kMaxDrawnNodes = 20'000;
inline constexpr int kMaxDrawnEdges = 200'000;

// Whether a graph is within the limits above. One that isn't gets only a caption.
bool IsDrawable(const Graph& graph);

struct SheetStyle {
  int columns = 4;
  int color = 0;  // Of nodes with no label; see Color.
  std::string_view footer;
};

// An SVG picture of valid graphs in rows, each with a caption. It shows direction, self-loops,
// graph labels, and each node's first label as a colour.
std::string DrawSheet(std::span<const Graph> graphs, const SheetStyle& style);

}  // namespace graphkiln
