#pragma once

#include <span>

namespace graphkiln {

// A point's number of coordinates must be a multiple of this, so that it fills whole vectors.
inline constexpr int kCoordinateBlock = 8;

enum class Norm { kL1, kL2 };

// Weighted points, one after another.
struct PointsView {
  std::span<const double> weights;
  const double* coordinates;
};

// The sum, over each point of `a` and each of `b`, of both weights times exp(-distance^2). It is
// fastest when `a` fits in the cache.
double KernelSum(PointsView a, PointsView b, int dimensions, Norm norm);

}  // namespace graphkiln
