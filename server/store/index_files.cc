#include "server/store/index_files.h"

#include <fcntl.h>

#include <string>
#include <string_view>
#include <utility>

#include "models/graph/status_macros.h"
#include "server/store/records.h"

namespace graphkiln {
namespace {

constexpr std::string_view kIndex = "index";

// What comes before a segment in its file. Its size keeps the segment aligned.
std::string Preamble(std::string_view segment) {
  std::string preamble = FormatLine(kIndex) + ChecksumLine(segment);
  preamble.resize(Segment::kAlignment);
  return preamble;
}

absl::Status Verify(const fs::path& path, std::string_view bytes) {
  const std::string_view preamble = bytes.substr(0, Segment::kAlignment);
  GK_RETURN_IF_ERROR(SkipFormatLine(kIndex, preamble, path).status());
  if (preamble == Preamble(bytes.substr(preamble.size()))) return absl::OkStatus();
  return FailedChecksum(path);
}

}  // namespace

fs::path IndexFile(const fs::path& folder, size_t position) {
  return folder / absl::StrCat(kIndex, "-", position);
}

absl::Status WriteIndexFile(const fs::path& path, const Segment& segment) {
  GK_ASSIGN_OR_RETURN(const File file, File::Open(path, O_WRONLY | O_CREAT | O_EXCL));
  GK_RETURN_IF_ERROR(file.Write(Preamble(segment.bytes())));
  GK_RETURN_IF_ERROR(file.Write(segment.bytes()));
  return file.Sync();
}

absl::StatusOr<MappedGraph> IndexMapper::Map(const fs::path& folder,
                                             const v1::DataSummary& summary) {
  MappedGraph mapped;
  std::vector<Segment> segments;
  for (fs::path path; Exists(path = IndexFile(folder, segments.size()));) {
    GK_ASSIGN_OR_RETURN(const std::shared_ptr<const MappedFile> file, MapFile(path));
    mapped.files.push_back(file);
    absl::StatusOr<Segment> segment =
        Segment::View(file->bytes().substr(Segment::kAlignment), file);
    if (!segment.ok()) return Damaged(path, segment.status().message());
    segments.push_back(*std::move(segment));
  }
  const absl::StatusOr<IndexedGraph::Pointer> graph =
      IndexedGraph::FromSegments(std::move(segments));
  if (!graph.ok()) return Damaged(folder, graph.status().message());
  mapped.graph = *graph;
  if (mapped.graph->node_count() != summary.nodes() ||
      mapped.graph->edge_count() != summary.edges()) {
    return Damaged(folder, "a part of its index is missing");
  }
  return mapped;
}

absl::StatusOr<std::shared_ptr<const MappedFile>> IndexMapper::MapFile(const fs::path& path) {
  GK_ASSIGN_OR_RETURN(std::shared_ptr<const MappedFile> file, MappedFile::Open(path));
  {
    absl::MutexLock lock(mutex_);
    if (auto known = verified_[file->identity()].lock()) return known;
  }
  GK_RETURN_IF_ERROR(Verify(path, file->bytes()));
  absl::MutexLock lock(mutex_);
  std::erase_if(verified_, [](const auto& entry) { return entry.second.expired(); });
  verified_[file->identity()] = file;
  return file;
}

}  // namespace graphkiln
