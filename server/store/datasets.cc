#include "server/store/datasets.h"

#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/str_format.h"
#include "google/protobuf/util/time_util.h"
#include "models/graph/chunks.h"
#include "models/graph/status_macros.h"
#include "models/graph/summary.h"
#include "models/indexed/appended_graph.h"
#include "server/store/index_files.h"
#include "server/store/records.h"

namespace graphkiln {
namespace {

constexpr std::string_view kSummary = "summary";

absl::StatusOr<std::vector<Graph>> AdmitInline(const v1::GraphSource& source) {
  std::vector<Graph> graphs(source.graphs().begin(), source.graphs().end());
  v1::DataSummary summary;
  for (Graph& graph : graphs) GK_RETURN_IF_ERROR(AdmitGraph(graph, summary));
  return graphs;
}

// Of the graphs, the additions and the index.
uint64_t SizeOfFiles(const fs::path& folder) {
  uint64_t bytes = 0;
  const auto add = [&](const fs::path& file) {
    std::error_code error;
    const uint64_t size = fs::file_size(file, error);
    if (!error) bytes += size;
    return !error;
  };
  add(GraphsFile(folder));
  for (const auto layer : {IndexFile, AdditionsFile}) {
    for (size_t position = 0; add(layer(folder, position));) ++position;
  }
  return bytes;
}

absl::Status ReadChunks(const fs::path& path, std::vector<Graph>& graphs) {
  GK_ASSIGN_OR_RETURN(RecordReader reader, RecordReader::Open(path, kGraphsKind));
  ChunkJoiner joiner;
  while (!reader.done()) {
    v1::GraphChunk chunk;
    GK_RETURN_IF_ERROR(reader.Next(chunk));
    GK_RETURN_IF_ERROR(joiner.Add(std::move(chunk), graphs));
  }
  return absl::OkStatus();
}

}  // namespace

fs::path GraphsFile(const fs::path& folder) { return folder / kGraphsKind; }

fs::path AdditionsFile(const fs::path& folder, size_t position) {
  return folder / absl::StrCat("additions-", position);
}

absl::Status CheckDatasetSize(uint64_t bytes) {
  if (bytes <= kMaxDatasetBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "the dataset is larger than the limit of %d GiB; split it", kMaxDatasetBytes >> 30));
}

absl::StatusOr<v1::Dataset> PublishDataset(const Store& store, std::string_view name,
                                           Staging staging, const v1::DataSummary& summary) {
  v1::Dataset dataset;
  *dataset.mutable_create_time() = google::protobuf::util::TimeUtil::GetCurrentTime();
  dataset.set_size_bytes(SizeOfFiles(staging.path()));
  GK_RETURN_IF_ERROR(CheckDatasetSize(dataset.size_bytes()));
  *dataset.mutable_summary() = summary;
  const std::string description = FormatLine(kSummary) + dataset.SerializeAsString();
  GK_ASSIGN_OR_RETURN(const uint32_t version,
                      store.datasets().Publish(name, std::move(staging), description));
  dataset.set_name(name);
  dataset.set_version(version);
  return dataset;
}

absl::StatusOr<v1::Dataset> DescribeDataset(const Store& store, std::string_view name,
                                            uint32_t version) {
  GK_ASSIGN_OR_RETURN(const auto contents, store.datasets().Read(name, version));
  const fs::path path = store.datasets().MainFileOf(name, contents.version);
  GK_ASSIGN_OR_RETURN(const std::string_view bytes, SkipFormatLine(kSummary, contents.bytes, path));
  v1::Dataset dataset;
  if (!dataset.ParseFromString(bytes)) return Damaged(path, "it can't be parsed");
  dataset.set_name(name);
  dataset.set_version(contents.version);
  return dataset;
}

absl::Status CheckNoFileIsMissing(const Store& store, const v1::Dataset& dataset) {
  const fs::path folder = store.datasets().FolderOf(dataset.name(), dataset.version());
  const uint64_t bytes = SizeOfFiles(folder);
  if (bytes == dataset.size_bytes()) return absl::OkStatus();
  GK_RETURN_IF_ERROR(store.datasets().Resolve(dataset.name(), dataset.version()).status());
  return Damaged(folder,
                 absl::StrCat("it has ", bytes, " of its ", dataset.size_bytes(), " bytes"));
}

absl::StatusOr<std::vector<Graph>> ReadGraphs(const fs::path& folder,
                                              const v1::DataSummary& summary) {
  const fs::path path = GraphsFile(folder);
  std::vector<Graph> graphs;
  GK_RETURN_IF_ERROR(ReadChunks(path, graphs));
  if (graphs.size() == summary.graphs()) return graphs;
  return Damaged(path, absl::StrFormat("it has %d of %d graphs", graphs.size(), summary.graphs()));
}

absl::StatusOr<std::vector<Graph>> ReadDataset(const Store& store, std::string_view name,
                                               uint32_t version) {
  GK_ASSIGN_OR_RETURN(const v1::Dataset dataset, DescribeDataset(store, name, version));
  const fs::path folder = store.datasets().FolderOf(name, dataset.version());
  GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs, ReadGraphs(folder, dataset.summary()));
  std::vector<Graph> additions;
  for (size_t position = 0; Exists(AdditionsFile(folder, position)); ++position) {
    GK_RETURN_IF_ERROR(ReadChunks(AdditionsFile(folder, position), additions));
  }
  GK_RETURN_IF_ERROR(CheckNoFileIsMissing(store, dataset));
  if (additions.empty()) return graphs;
  GK_ASSIGN_OR_RETURN(const MappedGraph index, IndexMapper().Map(folder, dataset.summary()));
  GK_RETURN_IF_ERROR(AppendToGraph(additions, *index.graph, graphs[0]));
  return graphs;
}

absl::StatusOr<std::vector<Graph>> ReadServedDataset(const Store& store, std::string_view name,
                                                     uint32_t version) {
  GK_ASSIGN_OR_RETURN(const v1::Dataset dataset, DescribeDataset(store, name, version));
  if (dataset.size_bytes() > kMaxServedDatasetBytes ||
      dataset.summary().graphs() > kMaxServedDatasetGraphs) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "dataset \"%s\" has %d graphs in %d MiB, but this call takes at most %d graphs and %d MiB; "
        "split it",
        name, dataset.summary().graphs(), dataset.size_bytes() >> 20, kMaxServedDatasetGraphs,
        kMaxServedDatasetBytes >> 20));
  }
  return ReadDataset(store, name, dataset.version());
}

absl::Status CheckGraphSource(std::string_view field, const v1::GraphSource& source) {
  if (source.has_dataset() == source.graphs().empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      field, source.has_dataset() ? " has both graphs and a dataset; give only one of them"
                                  : " is empty; give at least one graph, or name a dataset"));
}

absl::StatusOr<std::vector<Graph>> ResolveGraphSource(const Store& store, std::string_view field,
                                                      const v1::GraphSource& source) {
  GK_RETURN_IF_ERROR(CheckGraphSource(field, source));
  const v1::DatasetRef& ref = source.dataset();
  absl::StatusOr<std::vector<Graph>> graphs =
      source.has_dataset() ? ReadServedDataset(store, ref.name(), ref.version())
                           : AdmitInline(source);
  if (!graphs.ok()) return InContext(graphs.status(), field);
  return graphs;
}

}  // namespace graphkiln
