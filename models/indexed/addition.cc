// IndexedGraph::With.
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "models/graph/status_macros.h"
#include "models/graph/validate.h"
#include "models/indexed/column_map.h"
#include "models/indexed/indexed_graph.h"
#include "models/indexed/kind.h"
#include "models/indexed/merge.h"
#include "models/indexed/segment_builder.h"

namespace graphkiln {
namespace {

// Finds what is new in an addition, and checks the rest against the graph.
class Addition {
 public:
  // `columns` are the graph's, and take any new categories.
  Addition(const IndexedGraph& graph, const Graph& given, FeatureColumnsPointer& columns)
      : graph_(graph), given_(given), columns_(columns) {}

  absl::StatusOr<Segment> Index(GraphKind kind) && {
    if (graph_.edge_count() == 0) kind.weighted = !given_.edge_weights().empty();
    GK_RETURN_IF_ERROR(CheckKind(given_, kind));
    plan_ = {.kind = kind, .first_node = graph_.node_count(), .numbered = true};
    MatchNodes();
    GK_RETURN_IF_ERROR(MatchFeatures());
    GK_RETURN_IF_ERROR(MatchEdges());
    GK_RETURN_IF_ERROR(
        CheckTotals(plan_.first_node + plan_.node_count, graph_.edge_count() + new_edges_.size()));
    return BuildSegment(
        plan_, [&](IdVisitor visit) { VisitIds(visit); },
        [&](RowVisitor visit) { VisitRows(visit); }, [&](EdgeVisitor visit) { VisitEdges(visit); });
  }

 private:
  struct Node {
    uint32_t number;
    uint64_t hash;
  };

  bool IsNew(uint32_t own) const { return nodes_[own].number >= plan_.first_node; }
  std::string Name(uint32_t own) const { return QuoteText(NodeId(given_, own)); }
  float WeightOf(int edge) const { return plan_.kind.weighted ? given_.edge_weights(edge) : 1; }

  void MatchNodes() {
    nodes_.reserve(given_.node_count());
    for (uint32_t own = 0; own < given_.node_count(); ++own) {
      const std::string id = NodeId(given_, own);
      const uint32_t number = graph_.Find(id).value_or(plan_.first_node + plan_.node_count);
      nodes_.push_back({number, HashId(id)});
      if (!IsNew(own)) continue;
      ++plan_.node_count;
      plan_.numbered &= IdAsNumber(id, kMaxNodes) == number;
      plan_.fingerprint += nodes_.back().hash;
    }
  }

  absl::Status MatchFeatures() {
    if (nodes_.empty()) return absl::OkStatus();
    if (given_.node_features().width() == 0) return CheckNoneNeeded();
    if (plan_.kind.feature_width == 0) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the node ", Name(0), " has features, but the others have none; leave them out"));
    }
    const bool sparse = plan_.kind.sparse_features;
    GK_ASSIGN_OR_RETURN(rows_, ColumnMap::Create(given_.node_features(), columns_, sparse));
    if (columns_.get() != &graph_.feature_columns()) plan_.columns = columns_->SerializeAsString();
    for (uint32_t own = 0; own < nodes_.size(); ++own) {
      const FeatureRow row = rows_->Next();
      if (IsNew(own)) continue;
      if (const auto column = FindDifference(row, graph_.FeaturesOf(nodes_[own].number), sparse)) {
        return absl::InvalidArgumentError(absl::StrCat(
            "the node ", Name(own), " is there already, with another value in feature column ",
            FeatureColumnName(*columns_, *column),
            "; features can't change, so leave its row out"));
      }
    }
    return absl::OkStatus();
  }

  absl::Status CheckNoneNeeded() const {
    if (plan_.kind.feature_width == 0 || plan_.node_count == 0) return absl::OkStatus();
    uint32_t own = 0;
    while (!IsNew(own)) ++own;
    return absl::InvalidArgumentError(absl::StrFormat(
        "the node %s is new and has no features, but the others have %d each; give its features, "
        "or correct its id",
        Name(own), plan_.kind.feature_width));
  }

  absl::Status MatchEdges() {
    for (int i = 0; i < EdgeCount(given_); ++i) {
      const auto [from, to] = EdgeAt(given_, i);
      const std::optional<float> known =
          IsNew(from) || IsNew(to) ? std::nullopt
                                   : graph_.WeightOf(nodes_[from].number, nodes_[to].number);
      if (!known) {
        new_edges_.push_back(i);
        plan_.fingerprint += EdgeFingerprint(nodes_[from].hash, nodes_[to].hash, graph_.directed());
      } else if (*known != WeightOf(i)) {
        return absl::InvalidArgumentError(absl::StrFormat(
            "the edge from %s to %s has weight %g, but is there already with weight %g; weights "
            "can't change, so leave it out",
            Name(from), Name(to), WeightOf(i), *known));
      }
    }
    return absl::OkStatus();
  }

  void VisitIds(IdVisitor visit) const {
    for (uint32_t own = 0; own < nodes_.size(); ++own) {
      if (IsNew(own)) visit(NodeId(given_, own), nodes_[own].hash);
    }
  }

  void VisitRows(RowVisitor visit) {
    if (!rows_) return;
    rows_->Rewind();
    for (uint32_t own = 0; own < nodes_.size(); ++own) {
      if (const FeatureRow row = rows_->Next(); IsNew(own)) visit(row);
    }
  }

  void VisitEdges(EdgeVisitor visit) const {
    for (const int i : new_edges_) {
      const auto [from, to] = EdgeAt(given_, i);
      visit({nodes_[from].number, nodes_[to].number}, WeightOf(i));
    }
  }

  const IndexedGraph& graph_;
  const Graph& given_;
  FeatureColumnsPointer& columns_;
  SegmentPlan plan_;
  std::vector<Node> nodes_;  // By their own numbers, in the addition.
  std::optional<ColumnMap> rows_;
  std::vector<int> new_edges_;
};

}  // namespace

absl::StatusOr<IndexedGraph::Pointer> IndexedGraph::With(const Graph& addition) const {
  if (graph_bounds().size() > 2) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "only a single graph can be added to, and this is a set of %d", graph_bounds().size() - 1));
  }
  FeatureColumnsPointer columns = columns_;
  GK_ASSIGN_OR_RETURN(Segment added, Addition(*this, addition, columns).Index(kind_));
  std::vector<Segment> segments;
  segments.reserve(segments_.size() + 1);
  segments.assign(segments_.begin(), segments_.end());
  segments.push_back(std::move(added));
  GK_RETURN_IF_ERROR(MergeLastSegments(segments, settled_));
  return Pointer(new IndexedGraph(std::move(segments), settled_, std::move(columns)));
}

}  // namespace graphkiln
