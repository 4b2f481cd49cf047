#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graphkiln/v1/graphgan.pb.h"
#include "models/kernels/table.h"
#include "models/training/team.h"
#include "models/walks/alias_table.h"
#include "models/walks/training_graph.h"
#include "models/walks/walker.h"

namespace graphkiln::walks {

// Skip-gram with negative sampling. Each walk is used as soon as it is drawn, and the threads
// change the tables without locks.
class SkipGram {
 public:
  struct Tables {
    kernels::Table inputs;
    kernels::Table outputs;
  };

  // `graph` must outlive this. `options` are filled in.
  SkipGram(const TrainingGraph& graph, v1::Node2VecOptions options, Random random);

  // How many steps make the walks that the options ask for.
  uint64_t planned_steps() const { return options_.walks() * steps_in_pass_; }

  // Learns from the next walks, at this share of the first rate. Returns a sample of the loss.
  double Step(uint64_t step, double rate, Tables& tables, Team& team) const;

 private:
  // Node by node of a walk, the rows that its window is contrasted with: its own, then negatives.
  void PickOutputs(std::span<const uint32_t> walk, Tables& tables, Random& random,
                   std::vector<float*>& outputs) const;
  double Loss(std::span<const uint32_t> walk, const Tables& tables,
              std::span<float* const> outputs) const;
  void Learn(std::span<const uint32_t> walk, Tables& tables, std::span<float* const> outputs,
             float rate, Random& random) const;

  v1::Node2VecOptions options_;
  Random random_;
  Walker walker_;
  AliasTable negatives_;
  std::vector<uint32_t> starts_;  // Every node that can be left, shuffled.
  uint64_t steps_in_pass_;
};

}  // namespace graphkiln::walks
