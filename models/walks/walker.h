#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/kernels/random.h"
#include "models/walks/neighborhoods.h"

namespace graphkiln::walks {

// node2vec's second-order walks. They are drawn exactly, by rejection, so no table is kept for any
// edge. Thread-safe.
class Walker {
 public:
  // `graph` must outlive this.
  Walker(const Neighborhoods& graph, double p, double q)
      : graph_(graph), back_(1 / p), away_(1 / q) {}

  // Goes on with each walk until it has `length` nodes or comes to a dead end. They take their
  // steps in turn, so that their waits for memory overlap.
  void Extend(std::span<std::vector<uint32_t>> walks, size_t length, Random& random) const;

 private:
  uint32_t Next(uint32_t previous, uint32_t current, Random& random) const;
  uint32_t NextByScanning(uint32_t previous, uint32_t current, Random& random) const;
  double Bias(uint32_t previous, uint32_t next) const;

  const Neighborhoods& graph_;
  double back_;
  double away_;
};

}  // namespace graphkiln::walks
