// Sets of graphs on disk, and the requests that name them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "graphkiln/v1/dataset.pb.h"
#include "graphkiln/v1/graph_service.pb.h"
#include "models/graph/graph.h"
#include "server/store/store.h"

namespace graphkiln {

inline constexpr uint64_t kMaxDatasetBytes = uint64_t{16} << 30;

// Limits on a dataset that a call, unlike a job, reads into the server's own memory.
inline constexpr uint64_t kMaxServedDatasetBytes = uint64_t{256} << 20;
inline constexpr uint64_t kMaxServedDatasetGraphs = 2'000'000;

// The kind of these two record files, whose records are GraphChunk messages.
inline constexpr std::string_view kGraphsKind = "graphs";
// The graphs as they were put.
fs::path GraphsFile(const fs::path& folder);
// One layer of the graphs that were appended, less their features, which the index has.
fs::path AdditionsFile(const fs::path& folder, size_t position);

absl::Status CheckDatasetSize(uint64_t bytes);

// Makes a folder the next version of a dataset, whose lock the caller holds.
absl::StatusOr<v1::Dataset> PublishDataset(const Store& store, std::string_view name,
                                           Staging staging, const v1::DataSummary& summary);

absl::StatusOr<v1::Dataset> DescribeDataset(const Store& store, std::string_view name,
                                            uint32_t version);

// DATA_LOSS if the version's files don't add up to its size.
absl::Status CheckNoFileIsMissing(const Store& store, const v1::Dataset& dataset);

// Reads what a DatasetWriter wrote. DATA_LOSS unless it is all there.
absl::StatusOr<std::vector<Graph>> ReadGraphs(const fs::path& folder,
                                              const v1::DataSummary& summary);

// A version's graphs, with whatever was appended merged in.
absl::StatusOr<std::vector<Graph>> ReadDataset(const Store& store, std::string_view name,
                                               uint32_t version);

// The same, within the limits on a call.
absl::StatusOr<std::vector<Graph>> ReadServedDataset(const Store& store, std::string_view name,
                                                     uint32_t version);

// Checks that a source has inline graphs or a dataset, and not both. `field` names it in errors.
absl::Status CheckGraphSource(std::string_view field, const v1::GraphSource& source);

// A source's graphs, as AdmitGraph leaves them. There is at least one.
absl::StatusOr<std::vector<Graph>> ResolveGraphSource(const Store& store, std::string_view field,
                                                      const v1::GraphSource& source);

}  // namespace graphkiln
