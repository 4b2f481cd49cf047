#include "models/graph/adjacency.h"

#include <numeric>

namespace graphkiln {

Adjacency::Adjacency(int node_count, std::span<const uint32_t> ends) : starts_(node_count + 1) {
  std::vector<int> starts(node_count + 1);
  for (const uint32_t end : ends) ++starts[end + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<int> unsorted(ends.size());
  std::vector<int> next = starts;
  for (size_t i = 0; i < ends.size(); ++i) unsorted[next[ends[i]]++] = ends[i ^ 1];

  // Transposing a symmetric matrix sorts its rows, which brings repeats together.
  neighbors_.resize(ends.size());
  next = starts;
  for (int node = 0; node < node_count; ++node) {
    for (int i = starts[node]; i < starts[node + 1]; ++i) {
      const int other = unsorted[i];
      const bool repeats = next[other] > starts[other] && neighbors_[next[other] - 1] == node;
      if (other != node && !repeats) neighbors_[next[other]++] = node;
    }
  }

  int kept = 0;
  for (int node = 0; node < node_count; ++node) {
    for (int i = starts[node]; i < next[node]; ++i) neighbors_[kept++] = neighbors_[i];
    starts_[node + 1] = kept;
  }
  neighbors_.resize(kept);
}

}  // namespace graphkiln
