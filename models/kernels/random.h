// Random streams that are a pure function of their keys, on every platform and device. Use these
// wherever chance reaches a result: the standard distributions and absl::BitGen promise no such
// thing.
#pragma once

#include <cstdint>
#include <iterator>

#include "models/kernels/host_device.h"

namespace graphkiln {

// SplitMix64's finaliser: a bijection in which every input bit reaches every output bit.
GK_HOST_DEVICE constexpr uint64_t Mix64(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// A counter passed through Mix64.
class Random {
 public:
  GK_HOST_DEVICE constexpr explicit Random(uint64_t seed = 0) : counter_(Mix64(seed + kStride)) {}

  // An independent stream for each key. This one is left as it is.
  GK_HOST_DEVICE constexpr Random Fork(uint64_t key) const {
    return Random(counter_ ^ Mix64(key + kStride));
  }

  GK_HOST_DEVICE constexpr uint64_t Bits() { return Mix64(counter_ += kStride); }

  // In [0, 1).
  GK_HOST_DEVICE constexpr double Uniform() { return ToUnit(Bits()); }

  // Point `index` of a sequence in [0, 1). Each is uniform, but any run of them is spread far more
  // evenly than independent draws: they step by the golden ratio. This stream is left as it is.
  GK_HOST_DEVICE constexpr double Evenly(uint64_t index) const {
    return ToUnit(Mix64(counter_) + index * kStride);
  }

  // In [0, bound).
  GK_HOST_DEVICE constexpr int Below(int bound) { return static_cast<int>(Uniform() * bound); }

  template <typename Range>
  void Shuffle(Range&& range) {
    for (int i = static_cast<int>(std::size(range)); i > 1; --i) {
      std::iter_swap(std::begin(range) + i - 1, std::begin(range) + Below(i));
    }
  }

 private:
  static constexpr uint64_t kStride = 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio.

  GK_HOST_DEVICE static constexpr double ToUnit(uint64_t bits) {
    return static_cast<double>(bits >> 11) * 0x1p-53;
  }

  uint64_t counter_;
};

}  // namespace graphkiln
