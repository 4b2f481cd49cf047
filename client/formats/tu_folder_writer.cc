#include <algorithm>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "client/formats/edge_rules.h"
#include "client/formats/labels.h"
#include "client/formats/text_file.h"
#include "client/formats/tu_folder.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

absl::Status CantHold(const auto&... what) {
  return Invalid(kTuFormat.ending, " can't hold ", what..., "; use .jsonl");
}

// A label is a row of whole numbers, and nearly always of one.
absl::Status CheckLabel(std::string_view label) {
  for (const std::string_view cell : absl::StrSplit(label, ',')) {
    if (int value = 0; !absl::SimpleAtoi(cell, &value) || absl::StrCat(value) != cell) {
      return CantHold("the label ", Excerpt(label), ", which isn't a plain whole number");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckLabels(const Graph& graph) {
  for (const v1::Labels* labels : {&graph.node_labels(), &graph.edge_labels()}) {
    for (const std::string& name : labels->names()) GK_RETURN_IF_ERROR(CheckLabel(name));
  }
  return graph.has_label() ? CheckLabel(graph.label()) : absl::OkStatus();
}

std::string_view NextLabel(const v1::Labels& labels, LabelCursor& cursor) {
  const std::span<const uint32_t> codes = cursor.Next();
  return codes.empty() ? std::string_view() : labels.names(codes.front());
}

// One file of a set. It has a row of one width for every node, edge or graph, or isn't written.
class Part {
 public:
  Part(OutputFolder& folder, std::string_view ending, std::string_view contents)
      : folder_(folder), name_(absl::StrCat(folder.name(), ending)), contents_(contents) {}

  absl::Status Open() {
    if (file_ == nullptr) {
      GK_ASSIGN_OR_RETURN(file_, folder_.Add(name_));
    }
    return absl::OkStatus();
  }

  // An empty row stands for an item that has none.
  absl::Status Add(std::string_view row) {
    const size_t width = row.empty() ? 0 : 1 + std::ranges::count(row, ',');
    if (width_.value_or(width) != width) {
      return CantHold(contents_, " that are missing in places, or of different widths");
    }
    width_ = width;
    if (row.empty()) return absl::OkStatus();
    GK_RETURN_IF_ERROR(Open());
    absl::StrAppend(&buffer_, row, "\n");
    return file_->DrainIfFull(buffer_);
  }

  absl::Status Commit() { return file_ == nullptr ? absl::OkStatus() : file_->Commit(buffer_); }

 private:
  OutputFolder& folder_;
  std::string name_;
  std::string_view contents_;
  std::optional<size_t> width_;
  std::unique_ptr<OutputFile> file_;
  std::string buffer_;
};

class TuSink : public GraphSink {
 public:
  explicit TuSink(std::unique_ptr<OutputFolder> folder) : folder_(std::move(folder)) {}

  absl::Status Add(const Graph& graph) override {
    if (graph.node_count() == 0) return CantHold("a graph with no nodes");
    if (graph_count_ > 0 && graph.directed() != directed_) {
      return CantHold("a mix of directed and undirected graphs");
    }
    directed_ = graph.directed();
    shows_direction_ = shows_direction_ || (directed_ && !EveryEdgeHasReverse(graph));
    GK_RETURN_IF_ERROR(CheckLabels(graph));
    ++graph_count_;
    GK_RETURN_IF_ERROR(AddNodes(graph));
    GK_RETURN_IF_ERROR(AddEdges(graph));
    node_count_ += graph.node_count();
    return graph_labels_.Add(graph.label());
  }

  absl::Status Commit(Notes& /*notes*/) override {
    if (directed_ && !shows_direction_) {
      return CantHold("direction where every edge also appears reversed");
    }
    GK_RETURN_IF_ERROR(edges_.Open());  // Readers need it even if it is empty.
    for (Part* part :
         {&edges_, &owners_, &node_labels_, &features_, &edge_labels_, &graph_labels_}) {
      GK_RETURN_IF_ERROR(part->Commit());
    }
    return folder_->Commit();
  }

 private:
  absl::Status AddNodes(const Graph& graph) {
    const std::string owner = absl::StrCat(graph_count_);
    const v1::Features& features = graph.node_features();
    LabelCursor labels(graph.node_labels());
    for (uint32_t node = 0; node < graph.node_count(); ++node) {
      GK_RETURN_IF_ERROR(owners_.Add(owner));
      GK_RETURN_IF_ERROR(node_labels_.Add(NextLabel(graph.node_labels(), labels)));
      std::string row;
      for (uint32_t column = 0; column < features.width(); ++column) {
        if (column > 0) row += ", ";
        AppendNumber(features.values(node * features.width() + column), row);
      }
      GK_RETURN_IF_ERROR(features_.Add(row));
    }
    return absl::OkStatus();
  }

  absl::Status AddEdges(const Graph& graph) {
    LabelCursor labels(graph.edge_labels());
    for (int i = 0; i < EdgeCount(graph); ++i) {
      const std::string_view label = NextLabel(graph.edge_labels(), labels);
      const auto add = [&](uint32_t from, uint32_t to) {
        GK_RETURN_IF_ERROR(edge_labels_.Add(label));
        return edges_.Add(absl::StrCat(node_count_ + from + 1, ", ", node_count_ + to + 1));
      };
      const auto [source, target] = EdgeAt(graph, i);
      GK_RETURN_IF_ERROR(add(source, target));
      if (!directed_ && source != target) GK_RETURN_IF_ERROR(add(target, source));
    }
    return absl::OkStatus();
  }

  std::unique_ptr<OutputFolder> folder_;
  Part edges_{*folder_, kTuEdgesEnding, "edges"};
  Part owners_{*folder_, "_graph_indicator.txt", "nodes"};
  Part node_labels_{*folder_, "_node_labels.txt", "node labels"};
  Part features_{*folder_, "_node_attributes.txt", "node features"};
  Part edge_labels_{*folder_, "_edge_labels.txt", "edge labels"};
  Part graph_labels_{*folder_, "_graph_labels.txt", "graph labels"};
  uint64_t graph_count_ = 0;
  uint64_t node_count_ = 0;  // Of the earlier graphs.
  bool directed_ = false;
  bool shows_direction_ = false;
};

}  // namespace

std::unique_ptr<GraphSink> MakeTuSink(std::unique_ptr<OutputFolder> folder) {
  return std::make_unique<TuSink>(std::move(folder));
}

}  // namespace graphkiln
