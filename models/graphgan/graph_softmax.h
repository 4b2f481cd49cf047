#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "models/graphgan/search_tree.h"
#include "models/kernels/kernels.h"
#include "models/kernels/random.h"

namespace graphkiln::graphgan {

// GraphGAN's generator, for one root at a time (Wang et al., 2018). A walk goes down the root's
// search tree, choosing among the current node's children and its parent by a softmax of their
// inner products with it. The node from which it first steps back is the one drawn.
class GraphSoftmax {
 public:
  struct Walk {
    uint32_t place = 0;
    bool done = false;
  };

  // The graph and the padded vectors must outlive this.
  GraphSoftmax(const walks::Neighborhoods& graph, kernels::ConstRows vectors,
               int64_t edge_limit = kNoLimit)
      : tree_(graph, edge_limit), vectors_(vectors) {}

  // The root must have a neighbour. Each node's softmax is computed once until the next call.
  void SetRoot(uint32_t root);
  SearchTree& tree() { return tree_; }

  // Takes the walk's next step, unless the search for it needs more than `effort`.
  void Move(Walk& walk, Random& random, int64_t effort = kNoLimit);
  // A whole walk. Returns the place where it ends, which is never the root's.
  uint32_t Draw(Random& random);

  // That a walk ends at this place.
  double Probability(uint32_t place);

  // Adds `weight` times the gradient of the logarithm of that to a sum, which SetRoot clears.
  void Credit(uint32_t place, float weight);
  // Adds that sum to `rows`, which may be the vectors themselves.
  void Ascend(kernels::Rows rows);

 private:
  // A place's choices are its children and then its parent. They lie at `first` in the arrays
  // below.
  struct Fork {
    uint32_t place;
    uint32_t first;
    uint32_t count;
    float credit = 0;
  };

  // Valid until the next call.
  Fork& ForkAt(uint32_t place);
  double Chance(const Fork& fork, uint32_t choice) const;
  // Calls visit(fork, choice) for each step of the walk that ends at `place`.
  void Retrace(uint32_t place, auto visit);

  SearchTree tree_;
  kernels::ConstRows vectors_;
  absl::flat_hash_map<uint32_t, uint32_t> fork_at_place_;
  std::vector<Fork> forks_;
  std::vector<uint32_t> choices_;
  std::vector<double> totals_;  // Each fork's running total of its choices' odds.
  std::vector<float> credits_;
  std::vector<float> scratch_;
};

// Turns the rewards of draws from one root into the weights of their log-probabilities in an
// unbiased estimate of the gradient of their total. Each is measured against the mean of the
// others.
void RewardsToAdvantages(std::span<float> rewards);

}  // namespace graphkiln::graphgan
