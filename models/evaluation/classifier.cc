#include "models/evaluation/classifier.h"

#include <optional>

#include "absl/container/flat_hash_map.h"
#include "models/graph/isomorphism.h"

namespace graphkiln {
namespace {

// Enough to try every partner for a node of a sparse regular graph of 5,000 nodes.
constexpr int64_t kEffortPerPair = 100'000'000;

}  // namespace

Classifier::Classifier(std::span<const ColoredGraph> graphs, std::span<const uint64_t> hashes)
    : graphs_(graphs), originals_(graphs.size()) {
  absl::flat_hash_map<uint64_t, int> bucket_by_hash;
  for (int graph = 0; graph < std::ssize(graphs); ++graph) {
    const int bucket = bucket_by_hash.emplace(hashes[graph], buckets_.size()).first->second;
    buckets_.resize(bucket_by_hash.size());
    buckets_[bucket].members.push_back(graph);
  }
}

bool Classifier::Advance(int item) {
  Bucket& bucket = buckets_[item];
  const int graph = bucket.members[bucket.placed];
  if (bucket.compared == std::ssize(bucket.originals)) {
    bucket.originals.push_back(graph);
  } else {
    const std::optional<bool> same = IsomorphicWithin(graphs_[bucket.originals[bucket.compared]],
                                                      graphs_[graph], kEffortPerPair);
    bucket.undecided += !same.has_value();
    if (same == false) {
      ++bucket.compared;
      return false;
    }
  }
  originals_[graph] = bucket.originals[bucket.compared];
  bucket.compared = 0;
  return ++bucket.placed == std::ssize(bucket.members);
}

int Classifier::undecided() const {
  int pairs = 0;
  for (const Bucket& bucket : buckets_) pairs += bucket.undecided;
  return pairs;
}

}  // namespace graphkiln
