// The published networks have no step choice: they draw a row of links, and an empty row ends the
// graph. A Builder chooses first whether to go on, and then draws a row that isn't empty. So each
// step here works out the chance of an empty row, and until a row has a link, its log-odds are
// conditioned on one being still to come. Their product is the published probability.
#include "models/graphrnn/published.h"

#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "models/checkpoint/checkpoint.h"
#include "models/graph/status_macros.h"
#include "models/graphrnn/recipe.h"

namespace graphkiln::graphrnn {
namespace {

// The state is the graph GRU's, and then the number of nodes. The published code begins with node
// 0 in place and a row of ones, so the GRU reads that at the first step and rests at the second.
//
// A row is the candidate's position, whether there has been a link, the conditioned log-odds of the
// whole window, and what the variant remembers.
constexpr std::string_view kShared = R"(
def state_size(self) -> Tensor:
    return torch.tensor($0 * self.row_hidden_weight.size(1) + 1)

def step(self, tokens: Tensor, offsets: Tensor, state: Tensor) -> Tuple[Tensor, Tensor, Tensor]:
    columns = self.step_input_weight.t()
    table = torch.cat([self.step_input_bias.unsqueeze(0), columns.sum(0, True), columns])
    x = torch.embedding_bag(table, tokens, offsets)[0].relu()
    nodes = state[:, -1:]
    h = torch.where(nodes == 1, state[:, :-1], self.graph_gru(x.unsqueeze(1), state[:, :-1])[1])
    hidden = torch.linear(h.chunk($0, 1)[-1], self.row_hidden_weight, self.row_hidden_bias).relu()
    odds, memory = self.start_row(torch.linear(hidden, self.row_weight, self.row_bias))

    wide = odds.double()
    cost_of_skip = -torch.log_sigmoid(-wide) * (torch.arange(odds.size(1)) < nodes)
    cost_of_rest = torch.constant_pad_nd(cost_of_skip.flip([1]).cumsum(1).flip([1]), [0, 1])
    log_any_link = torch.log(-torch.expm1(-cost_of_rest.clamp(1e-30)))
    logits = torch.stack([log_any_link[:, 0], -1e4 - cost_of_rest[:, 0], -cost_of_rest[:, 0]], 1)
    conditioned = (wide - log_any_link[:, 1:]).float()
    row = torch.constant_pad_nd(torch.cat([conditioned, memory], 1), [2, 0])
    return logits.float(), row, torch.cat([h, nodes + 1], 1)

def link(self, tokens: Tensor, row: Tensor) -> Tuple[Tensor, Tensor]:
    window = self.step_input_weight.size(1)
    position = row[:, :1].long().clamp(0, window - 1)
    linked = row[:, 1:2] + (tokens == 2).float()
    conditioned = row[:, 2:2 + window]
    odds, memory = self.next_link(tokens, position, row[:, 2 + window:])
    logit = torch.where(linked > 0, odds, conditioned.gather(1, position))
    return logit, torch.cat([row[:, :1] + 1, linked, conditioned, memory], 1)
)";

// In either variant, start_row gives the log-odds along a row of skips, and the memory.
constexpr std::string_view kMlp = R"(
def start_row(self, row: Tensor) -> Tuple[Tensor, Tensor]:
    return row, row

def next_link(self, tokens: Tensor, position: Tensor, memory: Tensor) -> Tuple[Tensor, Tensor]:
    return memory.gather(1, position), memory
)";

// The edge GRU reads a 1 at the start of a row, and then each choice.
constexpr std::string_view kRnn = R"(
def read_links(self, links: Tensor, memory: Tensor) -> Tuple[Tensor, Tensor]:
    x = torch.linear(links.unsqueeze(2), self.link_input_weight, self.link_input_bias).relu()
    h, memory = self.edge_gru(x, memory)
    hidden = torch.linear(h, self.link_hidden_weight, self.link_hidden_bias).relu()
    return torch.linear(hidden, self.link_output_weight, self.link_output_bias).squeeze(2), memory

def start_row(self, row: Tensor) -> Tuple[Tensor, Tensor]:
    memory = torch.constant_pad_nd(row, [0, ($0 - 1) * row.size(1)])
    skips = torch.constant_pad_nd(torch.ones_like(row[:, :1]), [0, self.step_input_weight.size(1) - 1])
    return self.read_links(skips, memory)[0], memory

def next_link(self, tokens: Tensor, position: Tensor, memory: Tensor) -> Tuple[Tensor, Tensor]:
    return self.read_links((tokens != 1).float(), memory)
)";

constexpr std::string_view kGru = R"(
def $0(self, x: Tensor, state: Tensor) -> Tuple[Tensor, Tensor]:
    h, state = torch.gru(x, torch.stack(state.chunk($1, 1)), [self.$2], True, $1, 0.0, False, False, True)
    return h, torch.cat(state.unbind(0), 1)
)";

// Checks the arrays layer by layer. A layer's outputs are as many as its arrays say.
class Layers {
 public:
  explicit Layers(const NamedArrays& arrays) : arrays_(arrays) {}

  bool Has(std::string_view name) const { return arrays_.contains(std::string(name)); }
  const std::string& gru_source() const { return gru_source_; }

  // Each returns the layer's outputs.
  int64_t Linear(const std::string& name, int64_t inputs, int64_t outputs = 0) {
    if (outputs == 0) outputs = Rows(name + "_weight");
    Expect(name + "_weight", {outputs, inputs});
    Expect(name + "_bias", {outputs});
    return outputs;
  }

  int64_t Gru(const std::string& name, int64_t inputs) {
    const int64_t width = Rows(name + "_0_hidden_weight") / 3;
    std::vector<std::string> parameters;
    for (int layer = 0; layer < Depth(name); ++layer) {
      const std::string prefix = absl::StrCat(name, "_", layer);
      Linear(prefix + "_input", layer == 0 ? inputs : width, 3 * width);
      Linear(prefix + "_hidden", width, 3 * width);
      for (const char* part : {"_input_weight", "_hidden_weight", "_input_bias", "_hidden_bias"}) {
        parameters.push_back(prefix + part);
      }
    }
    absl::SubstituteAndAppend(&gru_source_, kGru, name, Depth(name),
                              absl::StrJoin(parameters, ", self."));
    return width;
  }

  int Depth(std::string_view gru) const {
    int depth = 1;
    while (Has(absl::StrCat(gru, "_", depth, "_input_weight"))) ++depth;
    return depth;
  }

  absl::Status Finish() const {
    if (!status_.ok() || expected_ == arrays_.size()) return status_;
    return absl::InvalidArgumentError(absl::StrFormat(
        "there are %d arrays, but the network has only %d", arrays_.size(), expected_));
  }

 private:
  int64_t Rows(const std::string& name) const {
    return Has(name) ? arrays_.at(name).shape.front() : 0;
  }

  void Expect(const std::string& name, const std::vector<int64_t>& shape) {
    ++expected_;
    if (!Has(name)) {
      status_.Update(absl::InvalidArgumentError(absl::StrFormat("the array %s is missing", name)));
    } else if (const auto& given = arrays_.at(name).shape; given != shape) {
      status_.Update(absl::InvalidArgumentError(
          absl::StrFormat("the array %s is %s, but must be %s", name, absl::StrJoin(given, " x "),
                          absl::StrJoin(shape, " x "))));
    }
  }

  const NamedArrays& arrays_;
  size_t expected_ = 0;
  absl::Status status_;
  std::string gru_source_;
};

absl::StatusOr<std::string> SourceFor(const NamedArrays& arrays, int window) {
  Layers layers(arrays);
  const int64_t state = layers.Gru("graph_gru", layers.Linear("step_input", window));
  const int64_t hidden = layers.Linear("row_hidden", state);
  std::string source = absl::Substitute(kShared, layers.Depth("graph_gru"));
  if (layers.Has("link_input_weight")) {
    const int64_t memory = layers.Gru("edge_gru", layers.Linear("link_input", 1));
    layers.Linear("row", hidden, memory);
    layers.Linear("link_output", layers.Linear("link_hidden", memory), 1);
    absl::SubstituteAndAppend(&source, kRnn, layers.Depth("edge_gru"));
  } else {
    layers.Linear("row", hidden, window);
    source += kMlp;
  }
  GK_RETURN_IF_ERROR(layers.Finish());
  return source + layers.gru_source();
}

}  // namespace

absl::StatusOr<std::string> ImportPublished(v1::Manifest manifest, NamedArrays arrays) {
  v1::GraphRnnOptions& options = *manifest.mutable_graphrnn()->mutable_options();
  // Only this head's tokens tell a row's last choice, which both variants need.
  options.set_head(v1::HEAD_RNN);
  options.set_whole_window(true);
  GK_RETURN_IF_ERROR(CheckOptions(options));
  GK_ASSIGN_OR_RETURN(std::string source, SourceFor(arrays, static_cast<int>(options.window())));
  return WriteCheckpoint({std::move(manifest), std::move(source), std::move(arrays)});
}

}  // namespace graphkiln::graphrnn
