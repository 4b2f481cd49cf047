// Reads and writes sets of graphs. A file's ending gives its format; see docs/file-formats.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/formats/format.h"
#include "client/formats/graph_sink.h"

namespace graphkiln {

// Reads a file, a TU folder or a folder of those, which must hold a graph. The graphs are as
// written, so repeated edges stay until AdmitGraph. Whatever is left unread is added to `notes`.
absl::StatusOr<std::vector<Graph>> ReadGraphs(const std::filesystem::path& path,
                                              Notes* notes = nullptr,
                                              const ReadOptions& options = {});

// Writes graphs as they come. The file or folder appears on Finish, or not at all. Not thread-safe.
class GraphWriter {
 public:
  // `format` is an ending without its dot, to use in place of the path's own. A stream with no
  // ending gets graph6. A path that ends in a slash is a folder: a TU set, as with the format "tu",
  // or with another format a file for each graph.
  static absl::StatusOr<GraphWriter> Create(const std::filesystem::path& path,
                                            std::string_view format = "");

  // The graph must be valid, with no repeated edge. Fails if the format can't hold all of it,
  // other than the traits that the caller keeps elsewhere.
  absl::Status Add(const Graph& graph, uint32_t kept_elsewhere = 0);
  absl::Status Finish(Notes* notes = nullptr);

  const Format& format() const { return *format_; }

 private:
  GraphWriter(const Format& format, std::unique_ptr<GraphSink> sink)
      : format_(&format), sink_(std::move(sink)) {}

  const Format* format_;
  std::unique_ptr<GraphSink> sink_;
  uint64_t count_ = 0;
  bool renumbered_ = false;
};

absl::Status WriteGraphs(std::span<const Graph> graphs, const std::filesystem::path& path);

}  // namespace graphkiln
