#include "models/graphrnn/outline_prior.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>

#include "models/graph/triangles.h"
#include "models/graphrnn/limits.h"

namespace graphkiln::graphrnn {

Outline OutlineOf(const Adjacency& graph) {
  const std::vector<int64_t> triangles = CountTriangles(graph);
  return Outline::Of(graph.node_count(), graph.edge_count(),
                     std::reduce(triangles.begin(), triangles.end()) / 3);
}

void RecordOutlines(const std::vector<Outline>& outlines, v1::GraphRnnManifest& manifest) {
  std::map<Outline, int> counts;
  for (const Outline& outline : outlines) ++counts[outline];
  for (const auto& [outline, count] : counts) {
    v1::Outline& entry = *manifest.add_outlines();
    entry.set_size(outline.size);
    entry.set_density(outline.density);
    entry.set_clustering(outline.clustering);
    entry.set_graphs(count);
  }
}

OutlinePrior::OutlinePrior(const v1::GraphRnnManifest& manifest) {
  // A manifest may come from elsewhere, and a huge bucket would overflow.
  const auto bucket = [](uint32_t value, uint32_t most = 1000) -> int {
    return std::min(value, most);
  };
  double total = 0;
  for (const v1::Outline& entry : manifest.outlines()) {
    if (entry.graphs() == 0) continue;
    choices_.push_back({{bucket(entry.size(), Bucket<Outline::kSizeBits>(kMaxSampleNodes)),
                         bucket(entry.density()), bucket(entry.clustering())},
                        static_cast<double>(entry.graphs())});
    cumulative_.push_back(total += entry.graphs());
  }
  for (Choice& choice : choices_) choice.probability /= total;
  if (choices_.empty()) {
    choices_ = {{Outline(), 1}};
    cumulative_ = {1};
  }
}

Outline OutlinePrior::At(double quantile) const {
  const auto found = std::ranges::upper_bound(cumulative_, quantile * cumulative_.back());
  return choices_[found - cumulative_.begin()].outline;
}

const OutlinePrior::Choice& OutlinePrior::Nearest(const Outline& outline) const {
  // The network learns to keep to the size far more strictly than to the rest.
  constexpr int kSizeWeight = 32;
  return *std::ranges::min_element(choices_, {}, [&](const Choice& choice) {
    return kSizeWeight * std::abs(choice.outline.size - outline.size) +
           std::abs(choice.outline.density - outline.density) +
           std::abs(choice.outline.clustering - outline.clustering);
  });
}

}  // namespace graphkiln::graphrnn
