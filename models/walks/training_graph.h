#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "graphkiln/v1/graphgan.pb.h"
#include "models/training/host.h"
#include "models/walks/holdout.h"
#include "models/walks/neighborhoods.h"
#include "models/walks/sides.h"

namespace graphkiln::walks {

// A graph, split into what is learned from and what is held out. Immutable.
class TrainingGraph {
 public:
  // Holds out this share of the edges, or without one a share that suits the graph's size. Tells
  // the host what is left out.
  static absl::StatusOr<TrainingGraph> Create(const IndexedGraph& graph,
                                              const v1::Node2VecOptions& options,
                                              std::optional<double> share, Random random,
                                              TrainingHost& host);

  // The edges to learn from, both ways.
  const Neighborhoods& links() const { return links_; }
  // The same, in the directions that walks take them.
  const Neighborhoods& walkable() const { return one_way_ ? *one_way_ : links_; }
  const Sides& sides() const { return sides_; }
  const Holdout& holdout() const { return holdout_; }

 private:
  TrainingGraph() = default;

  Neighborhoods links_;
  std::optional<Neighborhoods> one_way_;
  Sides sides_;
  Holdout holdout_;
};

// The nodes of one step, of the `parts` steps that it takes to pass over them all.
inline std::span<const uint32_t> PartOf(std::span<const uint32_t> nodes, uint64_t step,
                                        uint64_t parts) {
  const size_t begin = nodes.size() * (step % parts) / parts;
  return nodes.subspan(begin, nodes.size() * (step % parts + 1) / parts - begin);
}

}  // namespace graphkiln::walks
