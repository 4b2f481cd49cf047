#pragma once

#include <span>

#include "graphkiln/v1/evaluation.pb.h"
#include "models/evaluation/shape.h"

namespace graphkiln {

// Of the reference or the generated set. The two get the same bins, so that they can be overlaid.
v1::SetProfile Profile(std::span<const Shape> shapes, GraphSet set);

// Sets `novel` and `planar_unique_novel`.
void SetNovelty(std::span<const Shape> shapes, v1::Evaluation& evaluation);

inline bool IsProfiled(const Shape& shape) {
  return shape.copies[kReference] > 0 || shape.copies[kGenerated] > 0;
}

}  // namespace graphkiln
