#pragma once

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "models/generator.h"
#include "models/graphrnn/known_graphs.h"
#include "models/graphrnn/network.h"
#include "models/graphrnn/outline_prior.h"

namespace graphkiln::graphrnn {

class GraphRnn final : public Generator {
 public:
  // Uses the fused network if the manifest names one and it agrees with the TorchScript.
  static absl::StatusOr<std::unique_ptr<GraphRnn>> Load(v1::Manifest manifest,
                                                        std::string_view checkpoint);

  GraphRnn(v1::Manifest manifest, absl::Status probe, std::shared_ptr<const Network> network,
           KnownGraphs known);

  int batch_size() const override;
  absl::StatusOr<std::unique_ptr<Draft>> NewDraft(const v1::SamplingOptions& options,
                                                  uint64_t seed) const override;
  absl::Status Advance(std::span<Draft* const> drafts) const override;
  std::span<const uint64_t> training_hashes() const override { return known_.hashes(); }
  std::unique_ptr<Scoring> NewScoring(const Graph& graph, int orders, uint64_t seed) const override;

 private:
  std::shared_ptr<const Network> network_;
  KnownGraphs known_;
  Design design_;
  OutlinePrior prior_;
};

// The training graphs that a checkpoint lists, which may be none.
absl::StatusOr<KnownGraphs> ReadKnownGraphs(std::string_view checkpoint);

}  // namespace graphkiln::graphrnn
