#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace graphkiln {

// A row-major tensor that needs no LibTorch header.
template <typename T>
struct Array {
  std::vector<int64_t> shape;
  std::vector<T> values;
};

using NamedArrays = std::map<std::string, Array<float>>;

}  // namespace graphkiln
