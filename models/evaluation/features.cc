#include "models/evaluation/features.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "absl/strings/numbers.h"
#include "models/evaluation/frequencies.h"

namespace graphkiln {
namespace {

constexpr int kBins = 40;

std::string ColumnName(const v1::Features& features, int column) {
  return features.column_names().empty() ? absl::StrCat(column) : features.column_names(column);
}

// Returns the width or more if there is no such column.
uint32_t FindColumn(const v1::Features& features, const std::string& name) {
  const auto& names = features.column_names();
  if (!names.empty()) return std::ranges::find(names, name) - names.begin();
  uint32_t number = 0;
  return absl::SimpleAtoi(name, &number) ? number : features.width();
}

std::vector<float> ColumnValues(const Graph& graph, uint32_t column) {
  const v1::Features& features = graph.node_features();
  std::vector<float> values(graph.node_count());
  for (int node = 0, entry = 0; node < values.size(); ++node) {
    if (features.row_sizes().empty()) {
      values[node] = features.values(node * features.width() + column);
      continue;
    }
    for (const int end = entry + features.row_sizes(node); entry < end; ++entry) {
      if (features.columns(entry) == column) values[node] += features.values(entry);
    }
  }
  return values;
}

// One set's numbers in a column.
struct Numbers {
  std::vector<float> values;  // Rising.
  std::vector<float> ends;    // Two for each edge.
};

// Adds the column's categories to `tally`, and returns its numbers.
Numbers Collect(std::span<const Graph> graphs, GraphSet set, const std::string& name,
                Tally& tally) {
  Numbers numbers;
  for (const Graph& graph : graphs) {
    const v1::Features& features = graph.node_features();
    const uint32_t column = FindColumn(features, name);
    if (column >= features.width()) continue;
    const std::vector<float> values = ColumnValues(graph, column);
    const auto categories =
        std::ranges::find(features.categories(), column, &v1::Categories::column);
    if (categories != features.categories().end()) {
      for (const float code : values) tally.Add(set, categories->names(static_cast<int>(code)));
      continue;
    }
    numbers.values.insert(numbers.values.end(), values.begin(), values.end());
    for (int edge = 0; edge < EdgeCount(graph); ++edge) {
      const auto [from, to] = EdgeAt(graph, edge);
      if (from != to) numbers.ends.insert(numbers.ends.end(), {values[from], values[to]});
    }
  }
  std::ranges::sort(numbers.values);
  return numbers;
}

double KolmogorovSmirnov(std::span<const float> a, std::span<const float> b) {
  double gap = 0;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const float value = std::min(a[i], b[j]);
    while (i < a.size() && a[i] == value) ++i;
    while (j < b.size() && b[j] == value) ++j;
    gap = std::max(gap, std::abs(1.0 * i / a.size() - 1.0 * j / b.size()));
  }
  return gap;
}

double Mean(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

// Between each value and the one whose index differs from its own by `flip`.
double Covariance(std::span<const float> values, size_t flip) {
  const double mean = Mean(values);
  double sum = 0;
  for (size_t i = 0; i < values.size(); ++i) sum += (values[i] - mean) * (values[i ^ flip] - mean);
  return sum / values.size();
}

v1::FeatureProfile Describe(const Numbers& numbers, double low, double high) {
  v1::FeatureProfile profile;
  profile.set_mean(Mean(numbers.values));
  profile.set_deviation(std::sqrt(Covariance(numbers.values, 0)));
  if (std::ranges::adjacent_find(numbers.ends, std::not_equal_to()) != numbers.ends.end()) {
    profile.set_edge_correlation(Covariance(numbers.ends, 1) / Covariance(numbers.ends, 0));
  }
  v1::Histogram& histogram = *profile.mutable_values();
  histogram.set_start(low);
  histogram.set_width(high > low ? (high - low) / kBins : 1);
  histogram.mutable_shares()->Resize(high > low ? kBins : 1, 0);
  for (const float value : numbers.values) {
    const int bin = std::min(kBins - 1, static_cast<int>((value - low) / histogram.width()));
    (*histogram.mutable_shares())[bin] += 1.0 / numbers.values.size();
  }
  return profile;
}

}  // namespace

std::vector<std::string> SharedColumns(const EvaluationSets& sets) {
  const auto has_features = [](const Graph& graph) { return graph.node_features().width() > 0; };
  const auto real = std::ranges::find_if(sets.reference, has_features);
  const auto made = std::ranges::find_if(sets.generated, has_features);
  if (real == sets.reference.end() || made == sets.generated.end()) return {};
  std::vector<std::string> names;
  for (uint32_t column = 0; column < std::min(real->node_features().width(), kMaxComparedColumns);
       ++column) {
    const std::string name = ColumnName(real->node_features(), column);
    if (FindColumn(made->node_features(), name) < made->node_features().width()) {
      names.push_back(name);
    }
  }
  return names;
}

std::optional<v1::FeatureComparison> CompareColumn(const EvaluationSets& sets,
                                                   const std::string& name) {
  Tally categories;
  const Numbers real = Collect(sets.reference, kReference, name, categories);
  const Numbers made = Collect(sets.generated, kGenerated, name, categories);
  const Numbers training = Collect(sets.training, kTraining, name, categories);
  v1::FeatureComparison comparison;
  comparison.set_name(name);
  if (categories.comparable()) {
    *comparison.mutable_categories() = categories.Compare();
    return comparison;
  }
  if (real.values.empty() || made.values.empty()) return std::nullopt;

  comparison.set_kolmogorov_smirnov(KolmogorovSmirnov(real.values, made.values));
  if (!training.values.empty()) {
    comparison.set_training_kolmogorov_smirnov(KolmogorovSmirnov(real.values, training.values));
  }
  const double low = std::min(real.values.front(), made.values.front());
  const double high = std::max(real.values.back(), made.values.back());
  *comparison.mutable_reference() = Describe(real, low, high);
  *comparison.mutable_generated() = Describe(made, low, high);
  return comparison;
}

}  // namespace graphkiln
