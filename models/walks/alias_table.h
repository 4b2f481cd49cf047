#pragma once

#include <cstdint>
#include <vector>

#include "models/kernels/random.h"

namespace graphkiln::walks {

// Draws an index in proportion to its weight, in constant time, by Walker's alias method.
class AliasTable {
 public:
  // None is negative, and one at least is positive.
  explicit AliasTable(std::vector<double> weights);

  uint32_t Draw(Random& random) const {
    const double point = random.Uniform() * static_cast<double>(slots_.size());
    const auto index = static_cast<uint32_t>(point);
    return point - index < slots_[index].own_share ? index : slots_[index].alias;
  }

 private:
  struct Slot {
    float own_share;
    uint32_t alias;
  };

  std::vector<Slot> slots_;
};

}  // namespace graphkiln::walks
