// Cuts a sequence of graphs into GraphChunk messages, and joins them again.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "models/graph/graph.h"

namespace graphkiln {

// Well under gRPC's default limit of 4 MiB on a message.
inline constexpr size_t kChunkBytes = size_t{1} << 20;

// A queue that takes graphs and gives chunks. Not thread-safe.
class Chunker {
 public:
  // A chunk stays within `chunk_bytes`, give or take its framing and any one longer string.
  explicit Chunker(size_t chunk_bytes = kChunkBytes) : chunk_bytes_(chunk_bytes) {}

  void Add(Graph graph);

  bool empty() const { return pieces_.empty(); }
  // Whether a whole chunk's worth is waiting.
  bool full() const { return pending_bytes_ >= chunk_bytes_; }

  // Takes as much as fits in one chunk from the front.
  v1::GraphChunk Take();

 private:
  struct Piece {
    Graph graph;
    size_t bytes;
    bool continues;
  };

  void Push(Graph graph, size_t bytes, bool continues);

  size_t chunk_bytes_;
  size_t pending_bytes_ = 0;
  std::deque<Piece> pieces_;
};

// The reverse of a Chunker. It doesn't validate the graphs. Not thread-safe.
class ChunkJoiner {
 public:
  // Appends the graphs that `chunk` completes. Fails on a graph too large for a Protobuf message.
  absl::Status Add(v1::GraphChunk chunk, std::vector<Graph>& graphs);

  // Fails if the chunks so far end in the middle of a graph.
  absl::Status Finish() const;

 private:
  std::optional<Graph> unfinished_;
  size_t unfinished_bytes_ = 0;
};

}  // namespace graphkiln
