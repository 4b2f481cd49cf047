#include "server/rpc/graph_sources.h"

#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

// A number that is one byte on the wire is four in memory.
uint64_t BytesInMemory(uint64_t wire_bytes, uint64_t graphs) {
  return 4 * wire_bytes + graphs * sizeof(Graph);
}

// 0 for a dataset that reading will refuse, with a better reason than memory.
uint64_t BytesInMemory(const Store& store, const v1::GraphSource& source) {
  if (!source.has_dataset()) return BytesInMemory(source.ByteSizeLong(), source.graphs_size());
  const absl::StatusOr<v1::Dataset> dataset =
      DescribeDataset(store, source.dataset().name(), source.dataset().version());
  if (!dataset.ok() || dataset->summary().graphs() > kMaxServedDatasetGraphs) return 0;
  return BytesInMemory(std::min(dataset->size_bytes(), kMaxServedDatasetBytes),
                       dataset->summary().graphs());
}

}  // namespace

absl::StatusOr<std::vector<Graph>> LeaseGraphSource(const Store& store, std::string_view field,
                                                    const v1::GraphSource& source,
                                                    MemoryLease& memory) {
  GK_RETURN_IF_ERROR(memory.Resize(memory.bytes() + BytesInMemory(store, source), field));
  return ResolveGraphSource(store, field, source);
}

}  // namespace graphkiln
