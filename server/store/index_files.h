// An IndexedGraph in a dataset's folder, with a file for each segment.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "graphkiln/v1/dataset.pb.h"
#include "models/indexed/indexed_graph.h"
#include "server/system/mapped_file.h"

namespace graphkiln {

fs::path IndexFile(const fs::path& folder, size_t position);

// It is on disk when this returns.
absl::Status WriteIndexFile(const fs::path& path, const Segment& segment);

struct MappedGraph {
  IndexedGraph::Pointer graph;
  std::vector<std::shared_ptr<const MappedFile>> files;
};

// Maps indexes. A file that several versions share is mapped and verified once, for as long as any
// of them is in use. Thread-safe.
class IndexMapper {
 public:
  // DATA_LOSS unless the files are whole, and hold what the summary says.
  absl::StatusOr<MappedGraph> Map(const fs::path& folder, const v1::DataSummary& summary);

 private:
  absl::StatusOr<std::shared_ptr<const MappedFile>> MapFile(const fs::path& path);

  absl::Mutex mutex_;
  std::map<FileIdentity, std::weak_ptr<const MappedFile>> verified_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graphkiln
