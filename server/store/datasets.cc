#include "server/store/datasets.h"

#include <fcntl.h>

#include <string>

#include "absl/strings/str_format.h"
#include "google/protobuf/util/time_util.h"
#include "models/graph/status_macros.h"
#include "models/graph/summary.h"
#include "server/store/records.h"

namespace graphkiln {
namespace {

constexpr std::string_view kGraphs = "graphs";
constexpr std::string_view kSummary = "summary";

absl::StatusOr<std::vector<Graph>> AdmitInline(const v1::GraphSource& source) {
  std::vector<Graph> graphs(source.graphs().begin(), source.graphs().end());
  v1::DataSummary summary;
  for (Graph& graph : graphs) GK_RETURN_IF_ERROR(AdmitGraph(graph, summary));
  return graphs;
}

absl::StatusOr<std::vector<Graph>> ReadServedDataset(const Store& store,
                                                     const v1::DatasetRef& ref) {
  GK_ASSIGN_OR_RETURN(const v1::Dataset dataset, DescribeDataset(store, ref.name(), ref.version()));
  if (dataset.size_bytes() > kMaxServedDatasetBytes ||
      dataset.summary().graphs() > kMaxServedDatasetGraphs) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "dataset \"%s\" has %d graphs in %d MiB, but this call takes at most %d graphs and %d MiB; "
        "split it",
        ref.name(), dataset.summary().graphs(), dataset.size_bytes() >> 20, kMaxServedDatasetGraphs,
        kMaxServedDatasetBytes >> 20));
  }
  return ReadGraphs(store.datasets().FolderOf(ref.name(), dataset.version()), dataset.summary());
}

}  // namespace

absl::StatusOr<std::unique_ptr<DatasetWriter>> DatasetWriter::Create(const Store& store) {
  GK_ASSIGN_OR_RETURN(Staging staging, store.Stage());
  GK_ASSIGN_OR_RETURN(File file, File::Open(GraphsFile(staging.path()), O_WRONLY | O_CREAT));
  std::unique_ptr<DatasetWriter> writer(new DatasetWriter(std::move(staging), std::move(file)));
  GK_RETURN_IF_ERROR(writer->Write(FormatLine(kGraphs)));
  return writer;
}

absl::Status DatasetWriter::Add(Graph graph) {
  GK_RETURN_IF_ERROR(AdmitGraph(graph, summary_));
  chunker_.Add(std::move(graph));
  while (chunker_.full()) GK_RETURN_IF_ERROR(WriteChunk());
  return absl::OkStatus();
}

absl::StatusOr<Staging> DatasetWriter::Finish() {
  if (summary_.graphs() == 0) {
    return absl::InvalidArgumentError("the set of graphs is empty; give at least one graph");
  }
  while (!chunker_.empty()) GK_RETURN_IF_ERROR(WriteChunk());
  GK_RETURN_IF_ERROR(file_.Sync());
  return std::move(staging_);
}

absl::StatusOr<v1::Dataset> DatasetWriter::Publish(const Store& store, std::string_view name) {
  GK_ASSIGN_OR_RETURN(Staging staging, Finish());
  v1::Dataset dataset;
  *dataset.mutable_create_time() = google::protobuf::util::TimeUtil::GetCurrentTime();
  dataset.set_size_bytes(bytes_);
  *dataset.mutable_summary() = summary_;
  const std::string description = FormatLine(kSummary) + dataset.SerializeAsString();
  GK_ASSIGN_OR_RETURN(const uint32_t version,
                      store.datasets().Publish(name, std::move(staging), description));
  dataset.set_name(name);
  dataset.set_version(version);
  return dataset;
}

absl::Status DatasetWriter::Write(std::string_view bytes) {
  bytes_ += bytes.size();
  if (bytes_ <= kMaxDatasetBytes) return file_.Write(bytes);
  return absl::InvalidArgumentError(absl::StrFormat(
      "the dataset is larger than the limit of %d GiB; split it", kMaxDatasetBytes >> 30));
}

absl::Status DatasetWriter::WriteChunk() {
  return Write(FrameRecord(chunker_.Take().SerializeAsString()));
}

fs::path GraphsFile(const fs::path& folder) { return folder / kGraphs; }

absl::StatusOr<std::vector<Graph>> ReadGraphs(const fs::path& folder,
                                              const v1::DataSummary& summary) {
  const fs::path path = GraphsFile(folder);
  GK_ASSIGN_OR_RETURN(RecordReader reader, RecordReader::Open(path, kGraphs));
  std::vector<Graph> graphs;
  ChunkJoiner joiner;
  while (!reader.done()) {
    v1::GraphChunk chunk;
    GK_RETURN_IF_ERROR(reader.Next(chunk));
    GK_RETURN_IF_ERROR(joiner.Add(std::move(chunk), graphs));
  }
  if (graphs.size() == summary.graphs()) return graphs;
  return Damaged(path, absl::StrFormat("it has %d of %d graphs", graphs.size(), summary.graphs()));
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

absl::Status CheckGraphSource(std::string_view field, const v1::GraphSource& source) {
  if (source.has_dataset() == source.graphs().empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      field, source.has_dataset() ? " has both graphs and a dataset; give only one of them"
                                  : " is empty; give at least one graph, or name a dataset"));
}

absl::StatusOr<std::vector<Graph>> ResolveGraphSource(const Store& store, std::string_view field,
                                                      const v1::GraphSource& source) {
  GK_RETURN_IF_ERROR(CheckGraphSource(field, source));
  absl::StatusOr<std::vector<Graph>> graphs =
      source.has_dataset() ? ReadServedDataset(store, source.dataset()) : AdmitInline(source);
  if (!graphs.ok()) return InContext(graphs.status(), field);
  return graphs;
}

}  // namespace graphkiln
