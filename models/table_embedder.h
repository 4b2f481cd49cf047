// An embedder that has a vector for each node of the graph that it was trained on, and no others.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "models/embedder.h"
#include "models/kernels/kernels.h"
#include "models/kernels/random.h"

namespace graphkiln {

// Draws nodes that could be a root's neighbours. It must not outlive its model. Any thread may use
// it, one at a time.
class NeighborSampler {
 public:
  struct Draw {
    uint32_t node;
    float probability;
  };

  virtual ~NeighborSampler() = default;

  // False if nothing can be drawn, because the model learned none of the root's edges.
  virtual bool Start(uint32_t root, Random random) = 0;

  // Works for a short while, and gives the next draw if that was enough.
  virtual std::optional<Draw> Advance() = 0;
};

class TableEmbedder : public Embedder {
 public:
  using Embedder::Embedder;

  // By node. Rows are padded with zeros to a multiple of kernels::kLanes.
  virtual kernels::ConstRows vectors() const = 0;

  // Lighter edges were kept out of training.
  virtual float min_weight() const = 0;

  // Null unless the model has a generator.
  virtual std::unique_ptr<NeighborSampler> NewSampler() const { return nullptr; }
};

}  // namespace graphkiln
