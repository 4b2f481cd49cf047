#pragma once

#include "client/formats/format.h"

namespace graphkiln {

inline constexpr int kMaxSheetGraphs = 36;

// Draws the first kMaxSheetGraphs graphs. The sheet and a note say what it leaves out.
std::unique_ptr<Encoder> MakeSvgSheet();

}  // namespace graphkiln
