#include "models/graphgan/game.h"

#include <algorithm>
#include <utility>

#include "models/kernels/tables.h"
#include "models/walks/logistic.h"
#include "models/walks/options.h"

namespace graphkiln::graphgan {
namespace {

constexpr size_t kRootsInStep = 256;
constexpr size_t kRootsInTurn = 8;
// Without it a few deep walks, or one great hub, would cost every root a search of the whole graph.
constexpr int64_t kTreeEdgeLimit = 1 << 15;
// The generator's share of the negative examples. What it draws is so near the root that it is
// often a link that is yet to be seen, so the rest are drawn at random.
constexpr float kGeneratorShare = 0.25F;
constexpr float kBiasRate = 0.1F;
// A bias starts this far from 0 toward the neighbours' mean inner product.
constexpr float kFirstThreshold = 0.7F;

}  // namespace

Game::Game(const walks::TrainingGraph& graph, v1::GraphGanOptions options,
           const kernels::Table& start, Random random, int threads)
    : graph_(graph),
      options_(std::move(options)),
      random_(random),
      roots_(graph.links().NodesWithArcs()),
      discriminator_(start.Clone()),
      biases_(start.size()),
      generator_(start.Clone()) {
  random.Shuffle(roots_);
  for (const uint32_t root : roots_) {
    double sum = 0;
    for (const uint32_t neighbor : graph.links().Of(root)) sum += Logit(root, neighbor);
    biases_[root] = -kFirstThreshold * sum / graph.links().degree(root);
  }
  for (int i = 0; i < threads; ++i) {
    desks_.push_back({GraphSoftmax(graph.links(), generator_.rows(), kTreeEdgeLimit)});
  }
}

uint64_t Game::StepsInRound(const walks::TrainingGraph& graph) {
  return (graph.sides().members(0).size() + graph.sides().members(1).size() - 1) / kRootsInStep + 1;
}

std::vector<std::span<float>> Game::arrays() {
  return {discriminator_.values(), biases_, generator_.values()};
}

double Game::Step(uint64_t step, double rate, Team& team) {
  const std::span<const uint32_t> roots = walks::PartOf(roots_, step, StepsInRound(graph_));
  team.Share(roots.size(), kRootsInTurn, [&](int member, size_t begin, size_t end) {
    Random random = random_.Fork(step).Fork(begin);
    for (const uint32_t root : roots.subspan(begin, end - begin)) {
      MoveGenerator(root, rate * options_.generator_rate(), random, desks_[member]);
      MoveDiscriminator(root, rate * options_.discriminator_rate(), random, desks_[member]);
    }
  });
  double loss = 0;
  uint64_t neighbors = 0;
  for (Desk& desk : desks_) {
    loss += std::exchange(desk.loss, 0);
    neighbors += std::exchange(desk.neighbors, 0);
  }
  return loss / static_cast<double>(neighbors);
}

float Game::Logit(uint32_t root, uint32_t node) const {
  return kernels::Dot(discriminator_[root], discriminator_[node], discriminator_.width()) +
         biases_[root];
}

void Game::MoveGenerator(uint32_t root, float rate, Random& random, Desk& desk) {
  desk.softmax.SetRoot(root);
  desk.places.resize(options_.samples());
  desk.rewards.clear();
  for (uint32_t& place : desk.places) {
    place = desk.softmax.Draw(random);
    desk.rewards.push_back(walks::Softplus(Logit(root, desk.softmax.tree().node(place))));
  }
  RewardsToAdvantages(desk.rewards);
  for (size_t i = 0; i < desk.places.size(); ++i) {
    desk.softmax.Credit(desk.places[i], rate * desk.rewards[i] / desk.places.size());
  }
  desk.softmax.Ascend(generator_.rows());
}

void Game::MoveDiscriminator(uint32_t root, float rate, Random& random, Desk& desk) {
  const walks::Neighborhoods& links = graph_.links();
  const float mean_degree = static_cast<float>(links.arc_count()) / roots_.size();
  const auto teach_false = [&](uint32_t other, float weight) {
    if (other != root && !links.Has(root, other)) Teach(root, other, false, weight, rate, desk);
  };
  for (uint32_t i = 0; i < std::min(options_.samples(), links.degree(root)); ++i) {
    Teach(root, links.Draw(root, random), true, 1, rate, desk);
    teach_false(graph_.sides().DrawPartner(root, random), 1 - kGeneratorShare);
    // A draw on the root's own side of a bipartite graph stands for one of its neighbours.
    uint32_t drawn = desk.softmax.tree().node(desk.places[i]);
    if (!graph_.sides().CouldLink(root, drawn)) drawn = links.Draw(drawn, random);
    // Walks come to hubs more often, which is no evidence against them.
    teach_false(drawn, kGeneratorShare * std::min(1.0F, mean_degree / links.degree(drawn)));
    ++desk.neighbors;
  }
}

void Game::Teach(uint32_t root, uint32_t node, bool linked, float weight, float rate, Desk& desk) {
  const float logit = Logit(root, node);
  const float error = weight * ((linked ? 1.0F : 0.0F) - walks::Sigmoid(logit));
  desk.loss += weight * walks::Softplus(linked ? -logit : logit);
  biases_[root] += kBiasRate * error;

  // The popularity stays as it is: the generator favours hubs, and D would learn to shun them.
  const int width = discriminator_.width();
  const int learned = walks::LearnedColumns(options_.node2vec());
  desk.row.resize(2 * width);
  std::copy_n(discriminator_[root], learned, desk.row.data());
  std::copy_n(discriminator_[node], learned, &desk.row[width]);
  kernels::AddScaled(rate * error, &desk.row[width], discriminator_[root], width);
  kernels::AddScaled(rate * error, desk.row.data(), discriminator_[node], width);
}

}  // namespace graphkiln::graphgan
