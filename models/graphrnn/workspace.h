#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "models/graphrnn/builder.h"

namespace graphkiln::graphrnn {

// An array that is left untouched until used, so that a generous size costs nothing.
template <typename T>
class Untouched {
 public:
  explicit Untouched(size_t size)
      : bytes_(std::make_unique_for_overwrite<Bytes>(size * sizeof(T))) {}

  T* data() const { return reinterpret_cast<T*>(bytes_.get()); }

 private:
  using Bytes = std::byte[];  // NOLINT(modernize-avoid-c-arrays): a vector would fill itself.

  std::unique_ptr<Bytes> bytes_;
};

// Host memory for a Builder.
class Workspace {
 public:
  Workspace(const Design& design, int max_nodes, int max_edges)
      : max_nodes_(max_nodes),
        max_edges_(max_edges),
        nodes_(max_nodes),
        halves_(2 * max_edges),
        traits_(design.attributed() ? max_nodes : 0),
        kinds_(design.attributed() ? max_edges : 0),
        bins_(design.columns * max_nodes) {}

  Storage storage() const {
    return {{nodes_.data(), halves_.data(), max_nodes_, max_edges_},
            {traits_.data(), kinds_.data(), bins_.data()}};
  }

 private:
  int max_nodes_;
  int max_edges_;
  Untouched<Node> nodes_;
  Untouched<HalfEdge> halves_;
  Untouched<NodeTraits> traits_;
  Untouched<uint8_t> kinds_;
  Untouched<uint8_t> bins_;
};

}  // namespace graphkiln::graphrnn
