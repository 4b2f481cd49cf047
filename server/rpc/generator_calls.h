// The calls that a generator answers.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "graphkiln/v1/graph_service.pb.h"
#include "models/generator.h"
#include "server/rpc/call.h"

namespace graphkiln {

inline constexpr uint64_t kMaxGraphCount = 1'000'000'000;
inline constexpr uint32_t kDefaultOrders = 8;
inline constexpr uint32_t kMaxOrders = 1024;

struct GeneratorHandle {
  std::shared_ptr<const Generator> generator;
  uint32_t version = 0;
};

// Blocks unless the model is cached. FAILED_PRECONDITION if it is another kind of model.
absl::StatusOr<GeneratorHandle> LoadGenerator(ModelRegistry& models, const std::string& name,
                                              uint32_t version);

grpc::ServerWriteReactor<v1::GenerateGraphsResponse>* StartGenerateGraphs(
    const CallInfo& info, const v1::GenerateGraphsRequest& request);

grpc::ServerWriteReactor<v1::ScoreGraphsResponse>* StartScoreGraphs(
    const CallInfo& info, const v1::ScoreGraphsRequest& request);

}  // namespace graphkiln
