#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "client/cpp/client.h"
#include "models/graph/chunks.h"

namespace graphkiln {

std::string UniqueId();

inline constexpr size_t kMaxRequestBytesWithoutIds = 3 * kChunkBytes;

// Additions can't be split or uploaded, so a request must hold them once its graphs have gone up.
absl::Status CheckRoomForAdditions(const google::protobuf::Message& request);

// The temporary datasets of one call, which are deleted with this object.
class Uploads {
 public:
  explicit Uploads(const Client& client) : client_(client) {}
  Uploads(const Uploads&) = delete;
  Uploads& operator=(const Uploads&) = delete;
  ~Uploads();

  // Replaces graphs that are too large to go inline with a dataset. With a key, the same graphs
  // give the same reference, so that a repeated request is the same request.
  absl::Status Shrink(v1::GraphSource& source, std::string_view key = "");

  bool empty() const { return versions_.empty(); }

  // Spares the dataset, if it is one of these.
  void Keep(const v1::DatasetRef& dataset);

 private:
  const Client& client_;
  std::map<std::string, std::optional<uint32_t>> versions_;
};

}  // namespace graphkiln
