#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "client/cpp/client.h"

namespace graphkiln {

std::string UniqueId();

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
