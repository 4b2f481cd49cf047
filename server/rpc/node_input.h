// What every request about nodes begins with: an embedder, a graph, and ids in it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "graphkiln/v1/dataset.pb.h"
#include "models/embedder.h"
#include "server/rpc/backend.h"

namespace graphkiln {

// The nodes in a request's inline graphs and additions together. Isolated nodes take no bytes, so
// the size of a message doesn't bound them.
inline constexpr uint64_t kMaxInlineNodes = 1'000'000;

// The fields that those requests share.
struct NodeRequest {
  explicit NodeRequest(const auto& request)
      : model(request.model()),
        version(request.version()),
        data(request.data()),
        additions(request.additions()),
        bytes(request.ByteSizeLong()) {}

  const std::string& model;
  uint32_t version;
  const v1::GraphSource& data;
  const google::protobuf::RepeatedPtrField<Graph>& additions;
  size_t bytes;
};

struct NodeInput {
  std::shared_ptr<const Embedder> embedder;
  IndexedGraph::Pointer graph;  // As Embedder::GraphFor gave it.
  uint32_t version = 0;
  uint32_t dataset_version = 0;
  // Of the nodes that the additions bring.
  google::protobuf::RepeatedPtrField<std::string> new_ids;

  // NOT_FOUND, naming `field`, if the graph lacks any of the ids.
  absl::StatusOr<std::vector<uint32_t>> Find(
      std::string_view field, const google::protobuf::RepeatedPtrField<std::string>& ids) const;
};

// How much work `then` does itself: no more than the request's size suggests, or perhaps far more.
enum class Effort { kLight, kHeavy };

// Calls `then` once, and never blocks. That is on this thread if the model and the dataset are
// cached, the request is small and the effort light. Otherwise it is on the executor, and the
// request's message must live until then.
void ResolveNodeInput(Backend& backend, const NodeRequest& request, Effort effort,
                      absl::AnyInvocable<void(absl::StatusOr<NodeInput>)> then);

}  // namespace graphkiln
