// Sets of graphs on disk, and the requests that name them.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "graphkiln/v1/dataset.pb.h"
#include "graphkiln/v1/graph_service.pb.h"
#include "models/graph/chunks.h"
#include "server/store/store.h"

namespace graphkiln {

inline constexpr uint64_t kMaxDatasetBytes = uint64_t{16} << 30;

// Limits on a dataset that a call, unlike a job, reads into the server's own memory.
inline constexpr uint64_t kMaxServedDatasetBytes = uint64_t{256} << 20;
inline constexpr uint64_t kMaxServedDatasetGraphs = 2'000'000;

// Admits graphs and writes them to a staging folder, holding only about a chunk and a graph in
// memory. Not thread-safe.
class DatasetWriter {
 public:
  static absl::StatusOr<std::unique_ptr<DatasetWriter>> Create(const Store& store);

  absl::Status Add(Graph graph);

  // Puts the graphs on disk and gives up their folder. An empty set is an error.
  absl::StatusOr<Staging> Finish();

  // Finishes, and makes the graphs the next version of a dataset.
  absl::StatusOr<v1::Dataset> Publish(const Store& store, std::string_view name);

  const v1::DataSummary& summary() const { return summary_; }

 private:
  DatasetWriter(Staging staging, File file)
      : staging_(std::move(staging)), file_(std::move(file)) {}

  absl::Status Write(std::string_view bytes);
  absl::Status WriteChunk();

  Staging staging_;
  File file_;
  Chunker chunker_;
  v1::DataSummary summary_;
  uint64_t bytes_ = 0;
};

// Where a DatasetWriter leaves the graphs in its folder.
fs::path GraphsFile(const fs::path& folder);

// Reads what a DatasetWriter wrote. DATA_LOSS unless it is all there.
absl::StatusOr<std::vector<Graph>> ReadGraphs(const fs::path& folder,
                                              const v1::DataSummary& summary);

absl::StatusOr<v1::Dataset> DescribeDataset(const Store& store, std::string_view name,
                                            uint32_t version);

// Checks that a source has inline graphs or a dataset, and not both. `field` names it in errors.
absl::Status CheckGraphSource(std::string_view field, const v1::GraphSource& source);

// A source's graphs, as AdmitGraph leaves them. There is at least one.
absl::StatusOr<std::vector<Graph>> ResolveGraphSource(const Store& store, std::string_view field,
                                                      const v1::GraphSource& source);

}  // namespace graphkiln
