#include "client/formats/graph6.h"

#include <algorithm>
#include <bit>

#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "client/formats/text_file.h"
#include "models/graph/status_macros.h"
#include "models/graph/validate.h"

namespace graphkiln {
namespace {

constexpr char kZero = '?';  // The character for six zero bits.
constexpr char kOnes = '~';

// A line grows with the square of the node count, and is 200 MB at this one.
constexpr uint32_t kMaxGraph6Nodes = 50'000;

uint64_t Pairs(uint64_t nodes) { return nodes * (nodes - 1) / 2; }
uint64_t Characters(uint64_t bits) { return (bits + 5) / 6; }
int BitsPerNode(uint32_t nodes) { return std::bit_width(std::max(nodes, 2U) - 1); }

class BitReader {
 public:
  explicit BitReader(std::string_view text) : text_(text) {}

  uint64_t left() const { return 6 * text_.size() + count_; }

  uint64_t Take(int bits) {
    for (; count_ < bits; count_ += 6, text_.remove_prefix(1)) {
      held_ = held_ << 6 | (text_.front() - kZero);
    }
    count_ -= bits;
    return held_ >> count_ & ((uint64_t{1} << bits) - 1);
  }

 private:
  std::string_view text_;
  uint64_t held_ = 0;
  int count_ = 0;
};

class BitWriter {
 public:
  explicit BitWriter(std::string& out) : out_(out) {}

  // How many more bits would complete a character.
  int gap() const { return (6 - count_) % 6; }

  void Put(uint64_t value, int bits) {
    held_ = held_ << bits | value;
    for (count_ += bits; count_ >= 6; count_ -= 6) out_ += kZero + (held_ >> (count_ - 6) & 63);
  }

 private:
  std::string& out_;
  uint64_t held_ = 0;
  int count_ = 0;
};

void AppendNodeCount(uint32_t nodes, std::string& out) {
  const int marks = (nodes > 62) + (nodes > 258'047);
  out.append(marks, kOnes);
  BitWriter(out).Put(nodes, marks == 0 ? 6 : 18 * marks);
}

absl::StatusOr<uint32_t> ConsumeNodeCount(std::string_view& line) {
  int marks = 0;
  while (marks < 2 && absl::ConsumePrefix(&line, "~")) ++marks;
  const int size = marks == 0 ? 1 : 3 * marks;
  if (line.size() < size) return absl::InvalidArgumentError("it is cut off within its node count");
  const uint64_t nodes = BitReader(line).Take(6 * size);
  line.remove_prefix(size);
  if (nodes <= kMaxNodes) return nodes;
  return absl::InvalidArgumentError(
      absl::StrFormat("it claims %d nodes, and the limit is %d", nodes, kMaxNodes));
}

// The bits are the adjacency matrix's lower triangle, row by row.
absl::Status ReadMatrix(std::string_view body, Graph& graph) {
  const uint32_t nodes = graph.node_count();
  if (const uint64_t needed = Characters(Pairs(nodes)); body.size() != needed) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "a graph of %d nodes needs %d characters of edges, but there are %d; the line is %s", nodes,
        needed, body.size(), body.size() < needed ? "cut off" : "garbled"));
  }
  uint64_t edges = 0;
  for (const char c : body) {
    if (c != kZero) edges += std::popcount<unsigned>(c - kZero);
  }
  if (edges > kMaxEdges) {
    return absl::InvalidArgumentError(
        absl::StrFormat("it has %d edges, and the limit is %d", edges, kMaxEdges));
  }
  graph.mutable_edges()->Reserve(2 * edges);
  uint32_t row = 1;
  for (size_t i = 0; i < body.size(); ++i) {
    for (unsigned bits = body[i] - kZero; bits != 0; bits ^= std::bit_floor(bits)) {
      const uint64_t pair = 6 * i + 6 - std::bit_width(bits);
      while (Pairs(row + 1) <= pair) ++row;
      AddEdge(graph, pair - Pairs(row), row);
    }
  }
  if (edges == 0 || row < nodes) return absl::OkStatus();
  return absl::InvalidArgumentError("its last character sets bits past the end; it is garbled");
}

// Each item is a bit that steps to the next node, and a node to link to or to jump ahead to.
absl::Status ReadSparse(std::string_view body, Graph& graph) {
  const int width = BitsPerNode(graph.node_count());
  BitReader bits(body);
  for (uint64_t node = 0; bits.left() > width;) {
    const bool may_be_padding = bits.left() < 6;
    node += bits.Take(1);
    const uint64_t other = bits.Take(width);
    if (std::max(node, other) >= graph.node_count()) {
      if (may_be_padding) return absl::OkStatus();
      return absl::InvalidArgumentError(
          absl::StrFormat("it names node %d in a graph of %d nodes; the line is garbled",
                          std::max(node, other), graph.node_count()));
    }
    if (other <= node) AddEdge(graph, other, node);
    node = std::max(node, other);
  }
  const int left = bits.left();
  // Padding is all ones, except perhaps its first bit.
  if (left == 0 || (left < 6 && (bits.Take(left) | 1U << (left - 1)) == (1U << left) - 1)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError("it ends within an edge; the line is cut off");
}

absl::Status ReadLine(std::string_view line, std::vector<Graph>& graphs) {
  if (!absl::ConsumePrefix(&line, ">>graph6<<")) absl::ConsumePrefix(&line, ">>sparse6<<");
  if (line.empty()) return absl::OkStatus();
  if (line.starts_with('&') || line.starts_with(';') || line.starts_with(">>digraph6<<")) {
    return absl::InvalidArgumentError(
        "digraph6 and incremental sparse6 aren't read; use graph6, sparse6 or node-link JSON");
  }
  const bool sparse = absl::ConsumePrefix(&line, ":");
  const auto* bad = std::ranges::find_if(line, [](char c) { return c < kZero || c > kOnes; });
  if (bad != line.end()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s isn't a character of graph6 or sparse6, which use '?' to '~'",
                        Excerpt(std::string_view(bad, 1))));
  }
  GK_ASSIGN_OR_RETURN(const uint32_t nodes, ConsumeNodeCount(line));
  Graph& graph = graphs.emplace_back();
  graph.set_node_count(nodes);
  return sparse ? ReadSparse(line, graph) : ReadMatrix(line, graph);
}

}  // namespace

absl::Status ReadGraph6(std::string_view text, std::vector<Graph>& graphs, Notes& /*notes*/) {
  return ForEachLine(text, [&](std::string_view line) { return ReadLine(line, graphs); });
}

absl::Status AppendGraph6(const Graph& graph, std::string& out) {
  if (graph.node_count() > kMaxGraph6Nodes) {
    return absl::InvalidArgumentError(
        absl::StrFormat("it has %d nodes, and graph6 is written for at most %d; use .s6",
                        graph.node_count(), kMaxGraph6Nodes));
  }
  AppendNodeCount(graph.node_count(), out);
  const size_t start = out.size();
  out.append(Characters(Pairs(graph.node_count())), kZero);
  char* const body = out.data() + start;
  const std::span<const uint32_t> ends = graph.edges();
  for (size_t i = 0; i < ends.size(); i += 2) {
    const uint32_t pair = Pairs(std::max(ends[i], ends[i + 1])) + std::min(ends[i], ends[i + 1]);
    body[pair / 6] = kZero + ((body[pair / 6] - kZero) | 32 >> pair % 6);
  }
  out += '\n';
  return absl::OkStatus();
}

absl::Status AppendSparse6(const Graph& graph, std::string& out) {
  std::vector<Edge> edges(EdgeCount(graph));
  for (int i = 0; i < EdgeCount(graph); ++i) {
    const auto [a, b] = EdgeAt(graph, i);
    edges[i] = {std::max(a, b), std::min(a, b)};
  }
  std::ranges::sort(edges);

  const uint32_t nodes = graph.node_count();
  const int width = BitsPerNode(nodes);
  out += ':';
  AppendNodeCount(nodes, out);
  BitWriter bits(out);
  uint32_t node = 0;
  for (const auto [later, earlier] : edges) {
    if (later > node + 1) bits.Put(uint64_t{1} << width | later, width + 1);
    bits.Put(later == node + 1, 1);
    bits.Put(earlier, width);
    node = later;
  }
  // Here padding of all ones would read as a self-loop on the last node.
  if (nodes == 1U << width && node + 2 == nodes && bits.gap() > width) bits.Put(0, 1);
  bits.Put((1U << bits.gap()) - 1, bits.gap());
  out += '\n';
  return absl::OkStatus();
}

}  // namespace graphkiln
