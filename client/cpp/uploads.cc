#include "client/cpp/uploads.h"

#include <utility>
#include <vector>

#include "absl/crc/crc32c.h"
#include "absl/random/random.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "models/graph/status_macros.h"

namespace graphkiln {

std::string UniqueId() {
  absl::BitGen random;
  return absl::StrFormat("%016x%016x", random(), random());
}

absl::Status CheckRoomForAdditions(const google::protobuf::Message& request) {
  const size_t bytes = request.ByteSizeLong();
  if (bytes <= kMaxRequestBytesWithoutIds) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("with its additions the request has %d bytes, and the limit is %d; append "
                      "them to the dataset instead",
                      bytes, kMaxRequestBytesWithoutIds));
}

Uploads::~Uploads() {
  constexpr absl::Duration kTimeout = absl::Seconds(5);
  // The call may have ended because it was stopped or ran out of time.
  const Client fresh = client_.WithStopToken({}).WithDeadline(absl::Now() + kTimeout);
  for (const auto& [name, version] : versions_) fresh.DeleteDataset(name, version).IgnoreError();
}

absl::Status Uploads::Shrink(v1::GraphSource& source, std::string_view key) {
  if (source.has_dataset() || source.ByteSizeLong() <= kChunkBytes) return absl::OkStatus();
  std::vector<Graph> graphs;
  absl::crc32c_t contents{};
  for (Graph& graph : *source.mutable_graphs()) {
    if (!key.empty()) contents = absl::ExtendCrc32c(contents, graph.SerializeAsString());
    graphs.push_back(std::move(graph));
  }
  const std::string name =
      key.empty()
          ? "upload-" + UniqueId()
          : absl::StrFormat("upload-%08x%08x", static_cast<uint32_t>(absl::ComputeCrc32c(key)),
                            static_cast<uint32_t>(contents));
  source.clear_graphs();
  source.mutable_dataset()->set_name(name);
  versions_[name] = std::nullopt;  // It may be stored even if no reply comes.
  GK_ASSIGN_OR_RETURN(const v1::Dataset dataset, client_.PutDataset(name, std::move(graphs)));
  versions_[name] = dataset.version();
  return absl::OkStatus();
}

void Uploads::Keep(const v1::DatasetRef& dataset) {
  const auto found = versions_.find(dataset.name());
  if (found != versions_.end() && found->second == dataset.version()) versions_.erase(found);
}

}  // namespace graphkiln
