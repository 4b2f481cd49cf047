#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "graphkiln/v1/store_service.pb.h"
#include "server/store/graph_cache.h"
#include "server/store/store.h"

namespace graphkiln {

// Gathers additions in memory, and then adds them all to a dataset. Not thread-safe, but any number
// of threads and processes may append to one dataset, each with its own.
class DatasetAppender {
 public:
  static constexpr uint64_t kMaxGraphs = 100'000;
  static constexpr uint64_t kMaxBytes = uint64_t{2} << 30;

  absl::Status Add(Graph addition);

  // Makes the next version out of the latest, with which it shares all the files that it can.
  absl::StatusOr<v1::AppendDatasetResponse> Publish(const Store& store, GraphCache& cache,
                                                    std::string_view name) &&;

 private:
  std::vector<Graph> additions_;
  v1::DataSummary summary_;
  uint64_t bytes_ = 0;
};

}  // namespace graphkiln
