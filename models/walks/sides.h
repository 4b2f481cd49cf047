#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "models/indexed/indexed_graph.h"
#include "models/kernels/random.h"
#include "models/walks/neighborhoods.h"

namespace graphkiln::walks {

// Which nodes could be linked: those on opposite sides of a bipartite graph, or else any two.
class Sides {
 public:
  Sides() = default;
  Sides(const IndexedGraph& graph, const Neighborhoods& links);

  bool bipartite() const { return !is_target_.empty(); }
  // 0, or 1 for a bipartite graph's targets.
  int Of(uint32_t node) const { return bipartite() && is_target_[node] ? 1 : 0; }
  // Those that have a link.
  std::span<const uint32_t> members(int side) const { return members_[side]; }

  bool CouldLink(uint32_t a, uint32_t b) const { return bipartite() ? Of(a) != Of(b) : a != b; }

  // Any member of the side that `node` links to.
  uint32_t DrawPartner(uint32_t node, Random& random) const {
    const std::span<const uint32_t> side = members(bipartite() ? 1 - Of(node) : 0);
    return side[random.Below(static_cast<int>(side.size()))];
  }

 private:
  std::vector<bool> is_target_;
  std::array<std::vector<uint32_t>, 2> members_;
};

}  // namespace graphkiln::walks
