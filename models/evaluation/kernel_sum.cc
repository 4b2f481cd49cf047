#include "models/evaluation/kernel_sum.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/evaluation/kernel_sum.cc"
#include "hwy/foreach_target.h"  // NOLINT(misc-header-include-cycle): one pass per instruction set.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace graphkiln::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

double SquaredDistance(const double* x, const double* y, int dimensions, Norm norm) {
  const hn::CappedTag<double, kCoordinateBlock> tag;
  auto sums = hn::Zero(tag);
  for (int i = 0; i < dimensions; i += hn::Lanes(tag)) {
    const auto gap = hn::AbsDiff(hn::LoadU(tag, x + i), hn::LoadU(tag, y + i));
    sums = hn::Add(sums, norm == Norm::kL1 ? gap : hn::Mul(gap, gap));
  }
  const double sum = hn::ReduceSum(tag, sums);
  return norm == Norm::kL1 ? sum * sum : sum;
}

double SumPairs(PointsView a, PointsView b, int dimensions, Norm norm) {
  double total = 0;
  for (size_t j = 0; j < b.weights.size(); ++j) {
    double sum = 0;
    for (size_t i = 0; i < a.weights.size(); ++i) {
      sum += a.weights[i] *
             std::exp(-SquaredDistance(a.coordinates + i * dimensions,
                                       b.coordinates + j * dimensions, dimensions, norm));
    }
    total += b.weights[j] * sum;
  }
  return total;
}

}  // namespace
}  // namespace graphkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphkiln {

HWY_EXPORT(SumPairs);

double KernelSum(PointsView a, PointsView b, int dimensions, Norm norm) {
  return HWY_DYNAMIC_DISPATCH(SumPairs)(a, b, dimensions, norm);
}

}  // namespace graphkiln
#endif
