#pragma once

#include <array>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "models/families.h"
#include "models/generator.h"
#include "models/graphrnn/network.h"

namespace graphkiln::graphrnn {

// A design of each head, with a window that any test graph fits.
inline constexpr std::array<Design, 3> kDesigns = {
    {{Head::kFrontier}, {Head::kRnn, 70}, {Head::kMlp, 70}}};

void PrintTo(const Design& design, std::ostream* out);

// Untrained, with this bias on ending the graph at each step.
std::unique_ptr<FusedNetwork> RandomNetwork(const Design& design, float end_bias = 0);

// The parts of a checkpoint of this network.
CheckpointParts PartsOf(FusedNetwork& network, const Design& design);

std::unique_ptr<Generator> LoadGenerator(std::string_view checkpoint);

// One thread, seed 1 and this many steps.
TrainingInput InputOf(std::vector<Graph> graphs, int steps);

v1::GraphScore Score(const Generator& generator, const Graph& graph, int orders = 8);

}  // namespace graphkiln::graphrnn
