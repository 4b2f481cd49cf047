// Reads and writes sets of graphs. A file's ending gives its format; see docs/file-formats.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/formats/format.h"
#include "client/formats/output_file.h"

namespace graphkiln {

// Reads a file, a TU folder or a folder of those, which must hold a graph. The graphs are as
// written, so repeated edges stay until AdmitGraph. Whatever is left unread is added to `notes`.
absl::StatusOr<std::vector<Graph>> ReadGraphs(const std::filesystem::path& path,
                                              Notes* notes = nullptr,
                                              const ReadOptions& options = {});

// Writes graphs as they come. The file appears on Finish, or not at all. Not thread-safe.
class GraphWriter {
 public:
  // `format` is an ending without its dot, to use in place of the path's own. A stream with no
  // ending gets graph6.
  static absl::StatusOr<GraphWriter> Create(const std::filesystem::path& path,
                                            std::string_view format = "");

  // The graph must be valid, with no repeated edge. Fails if the format can't hold all of it.
  absl::Status Add(const Graph& graph);
  absl::Status Finish(Notes* notes = nullptr);

 private:
  GraphWriter(const Format& format, std::unique_ptr<OutputFile> file)
      : format_(&format), encoder_(format.make_encoder()), file_(std::move(file)) {}

  const Format* format_;
  std::unique_ptr<Encoder> encoder_;
  std::unique_ptr<OutputFile> file_;
  std::string buffer_;
  uint64_t count_ = 0;
  bool renumbered_ = false;
};

absl::Status WriteGraphs(std::span<const Graph> graphs, const std::filesystem::path& path);

}  // namespace graphkiln
