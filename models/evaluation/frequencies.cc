#include "models/evaluation/frequencies.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

namespace graphkiln {

v1::Frequencies Tally::Compare() const {
  constexpr int kMostListed = 200;
  using Shares = std::array<double, kGivenSets>;
  std::map<Key, Shares> by_name;  // In order, so that sums round the same way every time.
  for (int set = 0; set < kGivenSets; ++set) {
    int64_t total = 0;
    for (const auto& [key, count] : counts_[set]) total += count;
    for (const auto& [key, count] : counts_[set]) by_name[key][set] = 1.0 * count / total;
  }
  const auto variation = [&](GraphSet set) {
    double sum = 0;
    for (const auto& [key, shares] : by_name) sum += std::abs(shares[set] - shares[kReference]);
    return sum / 2;
  };
  v1::Frequencies frequencies;
  frequencies.set_total_variation(variation(kGenerated));
  if (!counts_[kTraining].empty()) frequencies.set_training_total_variation(variation(kTraining));

  std::vector<std::pair<Key, Shares>> listed(by_name.begin(), by_name.end());
  const auto both = [](const auto& row) { return row.second[kReference] + row.second[kGenerated]; };
  std::erase_if(listed, [&](const auto& row) { return both(row) == 0; });
  std::ranges::stable_sort(listed, std::greater(), both);
  frequencies.set_distinct(listed.size());
  listed.resize(std::min<size_t>(listed.size(), kMostListed));
  for (const auto& [key, shares] : listed) {
    v1::Frequency& entry = *frequencies.add_shares();
    entry.add_labels(key.first);
    if (pairs_) entry.add_labels(key.second);
    entry.set_reference(shares[kReference]);
    entry.set_generated(shares[kGenerated]);
  }
  return frequencies;
}

}  // namespace graphkiln
