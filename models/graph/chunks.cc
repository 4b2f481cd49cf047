#include "models/graph/chunks.h"

#include <algorithm>
#include <concepts>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>

namespace graphkiln {
namespace {

// Moves the arrays of one large graph into pieces of bounded size.
class Splitter {
 public:
  explicit Splitter(size_t piece_bytes) : piece_bytes_(piece_bytes) {}

  std::vector<Graph> Split(Graph graph) && {
    Spread(graph, [](Graph& g) { return g.mutable_edges(); });
    Spread(graph, [](Graph& g) { return g.mutable_node_ids(); });
    Spread(graph, [](Graph& g) { return g.mutable_edge_weights(); });
    Spread(graph, [](Graph& g) { return g.mutable_node_splits(); });
    if (graph.has_node_labels()) SpreadLabels(graph, &Graph::mutable_node_labels);
    if (graph.has_edge_labels()) SpreadLabels(graph, &Graph::mutable_edge_labels);
    if (graph.has_node_features()) {
      Spread(graph, [](Graph& g) { return g.mutable_node_features()->mutable_values(); });
      Spread(graph, [](Graph& g) { return g.mutable_node_features()->mutable_row_sizes(); });
      Spread(graph, [](Graph& g) { return g.mutable_node_features()->mutable_columns(); });
      Spread(graph, [](Graph& g) { return g.mutable_node_features()->mutable_column_names(); });
      Spread(graph, [](Graph& g) { return g.mutable_node_features()->mutable_categories(); });
    }
    pieces_.front().MergeFrom(graph);
    return std::move(pieces_);
  }

 private:
  // The most that an entry can take on the wire.
  static constexpr size_t kMaxVarintBytes = 5;
  static size_t BytesOf(std::integral auto /*number*/) { return kMaxVarintBytes; }
  static size_t BytesOf(float number) { return sizeof(number); }
  static size_t BytesOf(const std::string& text) { return 1 + kMaxVarintBytes + text.size(); }
  static size_t BytesOf(const v1::Categories& categories) {
    return 1 + kMaxVarintBytes + categories.ByteSizeLong();
  }

  void SpreadLabels(Graph& graph, v1::Labels* (Graph::*labels)()) {
    Spread(graph, [&](Graph& g) { return (g.*labels)()->mutable_names(); });
    Spread(graph, [&](Graph& g) { return (g.*labels)()->mutable_codes(); });
    Spread(graph, [&](Graph& g) { return (g.*labels)()->mutable_counts(); });
  }

  void Spread(Graph& graph, auto array_of) {
    auto array = std::move(*array_of(graph));
    array_of(graph)->Clear();
    for (auto next = array.begin(); next != array.end();) {
      if (used_ > 0 && used_ + BytesOf(*next) > piece_bytes_) {
        pieces_.emplace_back();
        used_ = 0;
      }
      auto& to = *array_of(pieces_.back());
      ptrdiff_t count = 1;
      if constexpr (std::is_arithmetic_v<std::remove_cvref_t<decltype(*next)>>) {
        count =
            std::clamp<ptrdiff_t>((piece_bytes_ - used_) / BytesOf(*next), 1, array.end() - next);
        used_ += count * BytesOf(*next);
        to.Add(next, next + count);
      } else {
        used_ += BytesOf(*next);
        *to.Add() = std::move(*next);
      }
      next += count;
    }
  }

  size_t piece_bytes_;
  size_t used_ = 0;
  std::vector<Graph> pieces_{1};
};

}  // namespace

void Chunker::Add(Graph graph) {
  if (const size_t bytes = graph.ByteSizeLong(); bytes <= chunk_bytes_) {
    Push(std::move(graph), bytes, /*continues=*/false);
    return;
  }
  std::vector<Graph> pieces = Splitter(chunk_bytes_).Split(std::move(graph));
  for (Graph& piece : pieces) {
    const size_t bytes = piece.ByteSizeLong();
    const bool continues = &piece != &pieces.back();
    Push(std::move(piece), bytes, continues);
  }
}

void Chunker::Push(Graph graph, size_t bytes, bool continues) {
  // Counting the tag and length keeps a run of empty graphs bounded too.
  constexpr size_t kFramingBytes = 4;
  pieces_.push_back({std::move(graph), bytes + kFramingBytes, continues});
  pending_bytes_ += pieces_.back().bytes;
}

v1::GraphChunk Chunker::Take() {
  v1::GraphChunk chunk;
  size_t bytes = 0;
  while (!pieces_.empty() && !chunk.continues()) {
    Piece& piece = pieces_.front();
    if (bytes > 0 && bytes + piece.bytes > chunk_bytes_) break;
    bytes += piece.bytes;
    *chunk.add_graphs() = std::move(piece.graph);
    chunk.set_continues(piece.continues);
    pieces_.pop_front();
  }
  pending_bytes_ -= bytes;
  return chunk;
}

absl::Status ChunkJoiner::Add(v1::GraphChunk chunk, std::vector<Graph>& graphs) {
  for (int i = 0; i < chunk.graphs_size(); ++i) {
    Graph& piece = *chunk.mutable_graphs(i);
    const bool continues = chunk.continues() && i + 1 == chunk.graphs_size();
    if (!unfinished_ && !continues) {
      graphs.push_back(std::move(piece));
      continue;
    }
    unfinished_bytes_ += piece.ByteSizeLong();
    if (unfinished_bytes_ > std::numeric_limits<int>::max()) {
      return absl::InvalidArgumentError("a graph is larger than the limit of 2 GiB");
    }
    if (!unfinished_) unfinished_.emplace();
    unfinished_->MergeFrom(piece);
    if (continues) break;
    graphs.push_back(*std::move(unfinished_));
    unfinished_.reset();
    unfinished_bytes_ = 0;
  }
  return absl::OkStatus();
}

absl::Status ChunkJoiner::Finish() const {
  if (!unfinished_) return absl::OkStatus();
  return absl::InvalidArgumentError("the last chunk has `continues` set, but no chunk follows it");
}

}  // namespace graphkiln
