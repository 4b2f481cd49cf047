#pragma once

#include <cstdint>

#include "absl/random/random.h"

namespace graphkiln {

// A number that differs from call to call and from process to process. It is below 2^53, so as a
// seed it survives a JSON reader that keeps numbers as doubles.
inline uint64_t DrawSeed() {
  thread_local absl::BitGen bits;
  return absl::Uniform<uint64_t>(bits, 0, uint64_t{1} << 53);
}

}  // namespace graphkiln
