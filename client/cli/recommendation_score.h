#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "graphkiln/v1/links.pb.h"

namespace graphkiln {

// The links that recommendations should have found.
class TestLinks {
 public:
  // Two ids for each link. With `both_ways`, each end should also be found from the other.
  TestLinks(const std::vector<std::string>& pairs, bool both_ways);

  // In the order of their first links.
  const std::vector<std::string>& sources() const { return sources_; }
  // Null if there are none.
  const absl::flat_hash_set<std::string>* TargetsOf(std::string_view source) const;

 private:
  std::vector<std::string> sources_;
  absl::flat_hash_map<std::string, absl::flat_hash_set<std::string>> targets_;
};

// Recall and NDCG at K, each a mean over the sources that have both test links and recommendations.
class RecommendationScore {
 public:
  // `test` must outlive this.
  RecommendationScore(const TestLinks& test, uint32_t top) : test_(test), top_(top) {}

  // The rows of a PredictLinks for `top`, in order. No source is asked about twice.
  void Add(const v1::PredictLinksResponse& rows);

  uint32_t top() const { return top_; }
  size_t sources() const { return ranks_.size(); }
  double recall() const { return recall_ / static_cast<double>(sources()); }
  double ndcg() const { return ndcg_ / static_cast<double>(sources()); }

 private:
  const TestLinks& test_;
  uint32_t top_;
  absl::flat_hash_map<std::string, uint32_t> ranks_;  // How many rows each source has had.
  double recall_ = 0;
  double ndcg_ = 0;
};

// A table of the two, or a line of JSON.
std::string CompareScores(const RecommendationScore& model, const RecommendationScore& popularity,
                          bool json);

}  // namespace graphkiln
