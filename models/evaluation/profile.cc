#include "models/evaluation/profile.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "models/evaluation/spectrum.h"

namespace graphkiln {
namespace {

constexpr int kMostSizeBins = 30;
constexpr int kMostDegreeBins = 200;

v1::Histogram EmptyHistogram(double start, double width, int bins) {
  v1::Histogram histogram;
  histogram.set_start(start);
  histogram.set_width(width);
  histogram.mutable_shares()->Resize(bins, 0);
  return histogram;
}

// Bins of a whole width that hold every integer from `low` to `high`.
v1::Histogram IntegerHistogram(int low, int high, int most_bins) {
  const int width = (high - low) / most_bins + 1;
  return EmptyHistogram(low, width, (high - low) / width + 1);
}

void AddInteger(v1::Histogram& histogram, int value, double share) {
  (*histogram
        .mutable_shares())[static_cast<int>((value - histogram.start()) / histogram.width())] +=
      share;
}

void AddBins(v1::Histogram& histogram, const Descriptor& descriptor, double weight) {
  for (const auto& [bin, share] : descriptor) (*histogram.mutable_shares())[bin] += weight * share;
}

v1::Histogram SizeHistogram(std::span<const Shape> shapes, int Shape::* size) {
  int low = std::numeric_limits<int>::max();
  int high = 0;
  for (const Shape& shape : shapes) {
    if (!IsProfiled(shape)) continue;
    low = std::min(low, shape.*size);
    high = std::max(high, shape.*size);
  }
  return IntegerHistogram(low, high, kMostSizeBins);
}

v1::Histogram DegreeHistogram(std::span<const Shape> shapes, GraphSet set, Statistic statistic,
                              double graphs) {
  int high = 0;
  for (const Shape& shape : shapes) {
    if (IsProfiled(shape)) high = std::max(high, shape.descriptors[statistic].back().first);
  }
  v1::Histogram histogram = IntegerHistogram(0, high, kMostDegreeBins);
  for (const Shape& shape : shapes) {
    if (shape.copies[set] == 0) continue;
    for (const auto& [degree, share] : shape.descriptors[statistic]) {
      AddInteger(histogram, degree, shape.copies[set] / graphs * share);
    }
  }
  return histogram;
}

// The mean over a set's graphs of `value(shape)`.
template <typename Value>
double Mean(std::span<const Shape> shapes, GraphSet set, Value value) {
  double sum = 0;
  double graphs = 0;
  for (const Shape& shape : shapes) {
    sum += static_cast<double>(shape.copies[set]) * std::invoke(value, shape);
    graphs += shape.copies[set];
  }
  return sum / graphs;
}

int GraphCount(std::span<const Shape> shapes, GraphSet set) {
  int graphs = 0;
  for (const Shape& shape : shapes) graphs += shape.copies[set];
  return graphs;
}

}  // namespace

v1::SetProfile Profile(std::span<const Shape> shapes, GraphSet set) {
  v1::SetProfile profile;
  profile.set_graphs(GraphCount(shapes, set));
  const double graphs = profile.graphs();
  profile.set_mean_nodes(Mean(shapes, set, &Shape::nodes));
  profile.set_mean_edges(Mean(shapes, set, &Shape::edges));
  profile.set_connected(Mean(shapes, set, &Shape::connected));
  profile.set_planar(Mean(shapes, set, &Shape::planar));
  profile.set_unique(
      std::ranges::count_if(shapes, [&](const Shape& shape) { return shape.copies[set] > 0; }) /
      graphs);

  *profile.mutable_node_counts() = SizeHistogram(shapes, &Shape::nodes);
  *profile.mutable_edge_counts() = SizeHistogram(shapes, &Shape::edges);
  *profile.mutable_degrees() = DegreeHistogram(shapes, set, kDegree, graphs);
  if (!shapes.front().descriptors[kInDegree].empty()) {
    const double mutual = Mean(shapes, set, &Shape::mutual_edges);
    profile.set_reciprocity(mutual > 0 ? mutual / profile.mean_edges() : 0);
    *profile.mutable_in_degrees() = DegreeHistogram(shapes, set, kInDegree, graphs);
    *profile.mutable_out_degrees() = DegreeHistogram(shapes, set, kOutDegree, graphs);
  }
  *profile.mutable_clustering() = EmptyHistogram(0, 1.0 / kClusteringBins, kClusteringBins);
  const bool spectra = !shapes.front().descriptors[kSpectral].empty();
  if (spectra) {
    *profile.mutable_spectrum() = EmptyHistogram(kSpectrumStart, kSpectrumWidth, kSpectrumBins);
  }
  for (const Shape& shape : shapes) {
    if (shape.copies[set] == 0) continue;
    const double weight = shape.copies[set] / graphs;
    AddInteger(*profile.mutable_node_counts(), shape.nodes, weight);
    AddInteger(*profile.mutable_edge_counts(), shape.edges, weight);
    AddBins(*profile.mutable_clustering(), shape.descriptors[kClustering], weight);
    if (spectra) AddBins(*profile.mutable_spectrum(), shape.descriptors[kSpectral], weight);
  }
  return profile;
}

void SetNovelty(std::span<const Shape> shapes, v1::Evaluation& evaluation) {
  const auto novel = [](const Shape& shape) { return !shape.known; };
  evaluation.set_novel(Mean(shapes, kGenerated, novel));
  const double good = std::ranges::count_if(shapes, [&](const Shape& shape) {
    return shape.copies[kGenerated] > 0 && shape.connected && shape.planar && novel(shape);
  });
  evaluation.set_planar_unique_novel(good / GraphCount(shapes, kGenerated));
}

}  // namespace graphkiln
