// Where a GraphWriter's graphs go: into one file, or into a folder.
#pragma once

#include <memory>

#include "client/formats/format.h"
#include "client/formats/output_file.h"

namespace graphkiln {

// Nothing appears until Commit. Not thread-safe.
class GraphSink {
 public:
  virtual ~GraphSink() = default;
  // The graph has no trait that the format can't hold.
  virtual absl::Status Add(const Graph& graph) = 0;
  virtual absl::Status Commit(Notes& notes) = 0;
};

// `format` must outlive each of these.
std::unique_ptr<GraphSink> MakeFileSink(const Format& format, std::unique_ptr<OutputFile> file);
// A file for each graph, named so that the folder reads back in the same order.
std::unique_ptr<GraphSink> MakeFolderSink(const Format& format,
                                          std::unique_ptr<OutputFolder> folder);

}  // namespace graphkiln
