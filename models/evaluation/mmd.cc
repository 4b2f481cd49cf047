// Descriptors are placed as points such that every kernel is exp(-distance^2) in the L1 or L2 norm.
#include "models/evaluation/mmd.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_format.h"
#include "absl/types/span.h"

namespace graphkiln {
namespace {

constexpr int kBlockRows = 16;
constexpr int kStepColumns = 1024;

// A pair costs its coordinates, and as much as this many more for the exponential.
constexpr int kPairOverhead = 64;
constexpr double kMostWork = 2e12;

struct Metric {
  Norm norm;
  bool cumulative;  // The earth mover's distance on a line is L1 between cumulative sums.
  double scale;
};

Metric MetricOf(Statistic statistic, v1::Kernel kernel) {
  constexpr std::array<double, kStatistics> kSigmas = {1, 0.1, 30, 1, 1, 1};
  const double scale = 1 / (std::numbers::sqrt2 * kSigmas[statistic]);
  if (kernel == v1::KERNEL_TV || statistic == kSpectral) return {Norm::kL1, false, scale / 2};
  if (statistic == kOrbit) return {Norm::kL2, false, scale};
  return {Norm::kL1, true, statistic == kClustering ? scale / kClusteringBins : scale};
}

// The indices that any descriptor uses, rising. Only they get a coordinate, so one hub doesn't
// lengthen every point by its degree.
std::vector<int> UsedIndices(std::span<const Shape> shapes, Statistic statistic) {
  absl::flat_hash_set<int> used;
  for (const Shape& shape : shapes) {
    for (const auto& [index, value] : shape.descriptors[statistic]) used.insert(index);
  }
  std::vector<int> indices(used.begin(), used.end());
  std::ranges::sort(indices);
  return indices;
}

void Place(const Descriptor& descriptor, std::span<const int> indices, const Metric& metric,
           double* point) {
  auto entry = descriptor.begin();
  double sum = 0;
  for (size_t i = 0; i < indices.size(); ++i) {
    const double value =
        entry != descriptor.end() && entry->first == indices[i] ? (entry++)->second : 0;
    sum += value;
    const int gap = i + 1 < indices.size() ? indices[i + 1] - indices[i] : 0;
    point[i] = metric.scale * (metric.cumulative ? sum * gap : value);
  }
}

struct Distinct {
  std::vector<const Descriptor*> descriptors;
  std::vector<double> shares;
};

Distinct DistinctDescriptors(std::span<const Shape> shapes, Statistic statistic, int set) {
  Distinct distinct;
  absl::flat_hash_map<absl::Span<const Descriptor::value_type>, int> places;
  double graphs = 0;
  for (const Shape& shape : shapes) {
    if (shape.copies[set] == 0) continue;
    const auto [place, is_new] = places.emplace(shape.descriptors[statistic], places.size());
    if (is_new) {
      distinct.descriptors.push_back(&shape.descriptors[statistic]);
      distinct.shares.push_back(0);
    }
    distinct.shares[place->second] += shape.copies[set];
    graphs += shape.copies[set];
  }
  for (double& share : distinct.shares) share /= graphs;
  return distinct;
}

}  // namespace

absl::StatusOr<MmdSums> MmdSums::Create(std::span<const Shape> shapes, Statistic statistic,
                                        v1::Kernel kernel) {
  const Metric metric = MetricOf(statistic, kernel);
  const std::vector<int> indices = UsedIndices(shapes, statistic);
  MmdSums sums;
  sums.norm_ = metric.norm;
  sums.dimensions_ = (indices.size() + kCoordinateBlock - 1) / kCoordinateBlock * kCoordinateBlock;

  std::array<Distinct, kGraphSets> sets;
  double pairs = 0;
  for (int set = 0; set < kGraphSets; ++set) {
    sets[set] = DistinctDescriptors(shapes, statistic, set);
    const double size = sets[set].shares.size();
    pairs += size * (size / 2 + (set == kReference ? 0 : sets[kReference].shares.size()));
  }
  if (const double most = kMostWork / (sums.dimensions_ + kPairOverhead); pairs > most) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the sets hold %.3g pairs of different %s to compare, and the limit is %.3g: "
        "evaluate a random sample of the largest set",
        pairs, statistic == kSpectral ? "spectra" : "descriptors", most));
  }

  for (int set = 0; set < kGraphSets; ++set) {
    Points& points = sums.points_[set];
    points.weights = std::move(sets[set].shares);
    points.coordinates.resize(points.weights.size() * sums.dimensions_);
    for (size_t i = 0; i < points.weights.size(); ++i) {
      Place(*sets[set].descriptors[i], indices, metric,
            points.coordinates.data() + i * sums.dimensions_);
    }
    sums.AddBlocks(static_cast<GraphSet>(set), static_cast<GraphSet>(set));
    if (set != kReference) sums.AddBlocks(static_cast<GraphSet>(set), kReference);
  }
  return sums;
}

void MmdSums::AddBlocks(GraphSet rows, GraphSet columns) {
  for (int row = 0; row < std::ssize(points_[rows].weights); row += kBlockRows) {
    blocks_.push_back({rows, columns, row, rows == columns ? row : 0});
  }
}

bool MmdSums::Advance(int item) {
  Block& block = blocks_[item];
  // A set's matrix with itself is symmetric, so what lies right of the diagonal counts twice.
  const bool symmetric = block.rows == block.columns;
  const bool diagonal = symmetric && block.next_column == block.first_row;
  const PointsView columns =
      View(block.columns, block.next_column, diagonal ? kBlockRows : kStepColumns);
  block.sum +=
      (symmetric && !diagonal ? 2 : 1) *
      KernelSum(View(block.rows, block.first_row, kBlockRows), columns, dimensions_, norm_);
  block.next_column += std::ssize(columns.weights);
  return block.next_column == std::ssize(points_[block.columns].weights);
}

PointsView MmdSums::View(GraphSet set, int first, int most) const {
  const std::span weights = std::span(points_[set].weights).subspan(first);
  return {weights.first(std::min<size_t>(most, weights.size())),
          points_[set].coordinates.data() + static_cast<size_t>(first) * dimensions_};
}

double MmdSums::MeanKernel(GraphSet rows, GraphSet columns) const {
  double mean = 0;
  for (const Block& block : blocks_) {
    if (block.rows == rows && block.columns == columns) mean += block.sum;
  }
  return mean;
}

double MmdSums::Mmd(GraphSet set) const {
  // Equal sets leave only rounding, of either sign.
  constexpr double kRounding = 1e-14;
  const double mmd =
      MeanKernel(set, set) + MeanKernel(kReference, kReference) - 2 * MeanKernel(set, kReference);
  return std::abs(mmd) < kRounding ? 0 : mmd;
}

}  // namespace graphkiln
