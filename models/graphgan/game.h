#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graphkiln/v1/graphgan.pb.h"
#include "models/graphgan/graph_softmax.h"
#include "models/kernels/table.h"
#include "models/training/team.h"
#include "models/walks/training_graph.h"

namespace graphkiln::graphgan {

// The minimax game. For a root r, the discriminator's chance that v is a true neighbour is
// D = sigmoid(d_r . d_v + b_r), and the generator is moved to lower log(1 - D) for what it draws.
// The threads change the tables without locks.
class Game {
 public:
  // Both players begin from `start`. `graph` must outlive this, and `options` are filled in.
  Game(const walks::TrainingGraph& graph, v1::GraphGanOptions options, const kernels::Table& start,
       Random random, int threads);

  static uint64_t StepsInRound(const walks::TrainingGraph& graph);

  // Gives the next roots a turn each, at this share of the first rates. Returns the discriminator's
  // loss for each true neighbour.
  double Step(uint64_t step, double rate, Team& team);

  const kernels::Table& discriminator() const { return discriminator_; }
  const kernels::Table& generator() const { return generator_; }

  // All that Step changes.
  std::vector<std::span<float>> arrays();

 private:
  // One thread's.
  struct Desk {
    GraphSoftmax softmax;
    std::vector<uint32_t> places;
    std::vector<float> rewards;
    std::vector<float> row;
    double loss = 0;
    uint64_t neighbors = 0;
  };

  float Logit(uint32_t root, uint32_t node) const;
  void MoveGenerator(uint32_t root, float rate, Random& random, Desk& desk);
  void MoveDiscriminator(uint32_t root, float rate, Random& random, Desk& desk);
  // One step of logistic regression on a pair.
  void Teach(uint32_t root, uint32_t node, bool linked, float weight, float rate, Desk& desk);

  const walks::TrainingGraph& graph_;
  v1::GraphGanOptions options_;
  Random random_;
  std::vector<uint32_t> roots_;
  kernels::Table discriminator_;
  std::vector<float> biases_;
  kernels::Table generator_;
  std::vector<Desk> desks_;
};

}  // namespace graphkiln::graphgan
