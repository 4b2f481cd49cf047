#pragma once

#include <vector>

#include "models/graphrnn/buckets.h"
#include "models/graphrnn/builder.h"

namespace graphkiln::graphrnn {

// The choices that build some graphs, with the tokens that each was made on. Each `bounds` array
// cuts the one that it names into runs.
struct Transcript {
  struct Step {
    StepChoice choice;
    StepOffer offer;
  };
  struct Link {
    LinkChoice choice;
    float weight;  // How many candidates this one stands for.
  };

  std::vector<Step> steps;
  std::vector<int> step_bounds{0};  // A run for each graph.

  std::vector<Token> step_tokens;
  std::vector<int> step_token_bounds{0};  // A run for each step.

  std::vector<Link> links;
  std::vector<int> link_bounds{0};  // A run for each step.
  std::vector<Token> link_tokens;   // The same number for each link.

  // Closes the current graph's run of steps.
  void EndRun() { step_bounds.push_back(static_cast<int>(steps.size())); }

  // Keeps the memory.
  void Clear() {
    steps.clear();
    step_tokens.clear();
    links.clear();
    link_tokens.clear();
    step_bounds = step_token_bounds = link_bounds = {0};
  }
};

}  // namespace graphkiln::graphrnn
