#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "graphkiln/v1/evaluation.pb.h"
#include "models/evaluation/shape.h"

namespace graphkiln {

// The sets that have attributes are those before the baselines.
inline constexpr int kGivenSets = kErdosRenyi;

// Counts labels, or pairs of them, in each set. Different sets may be counted at once.
class Tally {
 public:
  explicit Tally(bool pairs = false) : pairs_(pairs) {}

  void Add(GraphSet set, const std::string& label, const std::string& second = "") {
    ++counts_[set][{label, second}];
  }

  // Whether the reference and the generated set both had something to count.
  bool comparable() const { return !counts_[kReference].empty() && !counts_[kGenerated].empty(); }
  v1::Frequencies Compare() const;

 private:
  using Key = std::pair<std::string, std::string>;

  bool pairs_;
  std::array<absl::flat_hash_map<Key, int64_t>, kGivenSets> counts_;
};

}  // namespace graphkiln
