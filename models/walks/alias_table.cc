#include "models/walks/alias_table.h"

#include <numeric>

namespace graphkiln::walks {

AliasTable::AliasTable(std::vector<double> weights) : slots_(weights.size()) {
  const double mean = std::reduce(weights.begin(), weights.end()) / weights.size();
  std::vector<uint32_t> light;
  std::vector<uint32_t> heavy;
  for (uint32_t i = 0; i < weights.size(); ++i) {
    slots_[i] = {1, i};
    (weights[i] < mean ? light : heavy).push_back(i);
  }
  while (!light.empty() && !heavy.empty()) {
    const uint32_t taker = light.back();
    const uint32_t giver = heavy.back();
    light.pop_back();
    slots_[taker] = {static_cast<float>(weights[taker] / mean), giver};
    weights[giver] -= mean - weights[taker];
    if (weights[giver] < mean) {
      heavy.pop_back();
      light.push_back(giver);
    }
  }
}

}  // namespace graphkiln::walks
