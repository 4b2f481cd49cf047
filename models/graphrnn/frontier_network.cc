// The frontier head: a GRU over the steps, and a small perceptron for each candidate.

#include "models/graphrnn/frontier_tokens.h"
#include "models/graphrnn/network.h"
#include "models/layers/embedding.h"
#include "models/layers/gru.h"
#include "models/layers/linear.h"

namespace graphkiln::graphrnn {
namespace {

constexpr const char* kSource = R"(
def state_size(self) -> Tensor:
    return torch.tensor(self.graph_gru_0_hidden_weight.size(1))

def step(self, tokens: Tensor, offsets: Tensor, state: Tensor) -> Tuple[Tensor, Tensor, Tensor]:
    x = torch.embedding_bag(self.step_embedding, tokens, offsets)[0]
    h = torch.gru_cell(x, state, self.graph_gru_0_input_weight, self.graph_gru_0_hidden_weight,
                       self.graph_gru_0_input_bias, self.graph_gru_0_hidden_bias)
    hidden = torch.linear(h, self.step_hidden_weight, self.step_hidden_bias).relu()
    logits = torch.linear(hidden, self.step_output_weight, self.step_output_bias)
    return logits, torch.linear(h, self.row_weight, self.row_bias), h

def link(self, tokens: Tensor, row: Tensor) -> Tuple[Tensor, Tensor]:
    x = (row + self.link_embedding[tokens].sum(1)).relu()
    hidden = torch.linear(x, self.link_hidden_weight, self.link_hidden_bias).relu()
    return torch.linear(hidden, self.link_output_weight, self.link_output_bias), row
)";

class FrontierNetwork final : public FusedNetwork {
 public:
  std::string Source() const override { return kSource; }
  int state_width() const override { return graph_gru_.state_width(); }

  absl::StatusOr<StepOutput> Step(Tape& tape, std::span<const Token> tokens, Runs steps,
                                  Runs graphs, const Value& state) const override {
    const Value x = step_embedding_.SumBags(tape, tokens, steps, Activation::kNone);
    const Value h = graph_gru_(tape, x, graphs, state);
    return StepOutput{step_output_(tape, step_hidden_(tape, h, Activation::kRelu)), row_(tape, h)};
  }

  absl::StatusOr<Value> Link(Tape& tape, std::span<const Token> tokens, Runs runs,
                             const Value& rows) const override {
    const Value x =
        link_embedding_.SumGroups(tape, tokens, kFrontierLink.count, runs, rows, Activation::kRelu);
    return link_output_(tape, link_hidden_(tape, x, Activation::kRelu));
  }

 private:
  static constexpr int kStepWidth = 48;
  static constexpr int kStateWidth = 96;
  static constexpr int kLinkWidth = 64;
  static constexpr int kHiddenWidth = 32;

  Embedding step_embedding_{parameters(), "step_embedding", kFrontierStep.vocabulary, kStepWidth,
                            0.1F};
  Gru graph_gru_{parameters(), "graph_gru", kStepWidth, kStateWidth, 1};
  Linear step_hidden_{parameters(), "step_hidden", kStateWidth, kHiddenWidth};
  Linear step_output_{parameters(), "step_output", kHiddenWidth, kStepChoices};
  Linear row_{parameters(), "row", kStateWidth, kLinkWidth};
  Embedding link_embedding_{parameters(), "link_embedding", kFrontierLink.vocabulary, kLinkWidth,
                            0.1F};
  Linear link_hidden_{parameters(), "link_hidden", kLinkWidth, kHiddenWidth};
  Linear link_output_{parameters(), "link_output", kHiddenWidth, 1};
};

}  // namespace

std::unique_ptr<FusedNetwork> NewFrontierNetwork() { return std::make_unique<FrontierNetwork>(); }

}  // namespace graphkiln::graphrnn
