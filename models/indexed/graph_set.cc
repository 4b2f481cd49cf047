// IndexedGraph::Of.
#include <algorithm>
#include <utility>
#include <vector>

#include "models/graph/status_macros.h"
#include "models/indexed/column_map.h"
#include "models/indexed/indexed_graph.h"
#include "models/indexed/kind.h"
#include "models/indexed/segment_builder.h"

namespace graphkiln {
namespace {

// The first graph that has what is asked for, or else the first of all.
const Graph& FirstWith(std::span<const Graph> graphs, bool (*has)(const Graph&)) {
  const auto found = std::ranges::find_if(graphs, has);
  return found == graphs.end() ? graphs.front() : *found;
}

uint64_t IdHashIn(const Graph& graph, uint32_t node) {
  return graph.node_ids().empty() ? HashId(node) : HashId(graph.node_ids(node));
}

uint64_t FingerprintOf(const Graph& graph) {
  uint64_t sum = 0;
  std::vector<uint64_t> hashes(graph.node_count());
  for (uint32_t node = 0; node < hashes.size(); ++node) sum += hashes[node] = IdHashIn(graph, node);
  for (int i = 0; i < EdgeCount(graph); ++i) {
    const auto [source, target] = EdgeAt(graph, i);
    sum += EdgeFingerprint(hashes[source], hashes[target], graph.directed());
  }
  return sum;
}

// Graphs side by side, numbered one after another.
class GraphSet {
 public:
  explicit GraphSet(std::span<const Graph> graphs) : graphs_(graphs) {
    const Graph& with_nodes = FirstWith(graphs, [](auto& g) { return g.node_count() > 0; });
    const Graph& with_edges = FirstWith(graphs, [](auto& g) { return !g.edges().empty(); });
    const Graph& sparse =
        FirstWith(graphs, [](auto& g) { return !g.node_features().row_sizes().empty(); });
    columns_ = ColumnsOf(with_nodes.node_features());
    kind_ = {.feature_width = columns_->width(),
             .sparse_features = !sparse.node_features().row_sizes().empty() &&
                                columns_->width() > 0 && columns_->categories().empty(),
             .directed = with_edges.directed(),
             .weighted = !with_edges.edge_weights().empty(),
             .bipartite = with_nodes.bipartite()};
  }

  absl::StatusOr<Segment> Index() && {
    uint64_t edges = 0;
    for (size_t i = 0; i < graphs_.size(); ++i) {
      bounds_.push_back(bounds_.back() + graphs_[i].node_count());
      GK_RETURN_IF_ERROR(CheckTotals(bounds_.back(), edges += EdgeCount(graphs_[i])));
      GK_RETURN_IF_ERROR(InContext(Admit(graphs_[i]), "graph ", i));
    }
    SegmentPlan plan{.kind = kind_,
                     .node_count = bounds_.back(),
                     .numbered = !several() && graphs_[0].node_ids().empty(),
                     .columns = columns_->SerializeAsString()};
    if (several()) plan.graph_bounds = bounds_;
    for (uint64_t i = 0; i < graphs_.size(); ++i) {
      plan.fingerprint +=
          several() ? Mix64(FingerprintOf(graphs_[i]) + i) : FingerprintOf(graphs_[i]);
    }
    return BuildSegment(
        plan, [&](IdVisitor visit) { VisitIds(visit); },
        [&](RowVisitor visit) { VisitRows(visit); }, [&](EdgeVisitor visit) { VisitEdges(visit); });
  }

 private:
  bool several() const { return graphs_.size() > 1; }

  absl::Status Admit(const Graph& graph) {
    GK_RETURN_IF_ERROR(CheckKind(graph, kind_));
    const v1::Features& features = graph.node_features();
    if (graph.node_count() == 0 || (features.width() == 0 && kind_.feature_width == 0)) {
      return absl::OkStatus();
    }
    GK_ASSIGN_OR_RETURN(ColumnMap rows,
                        ColumnMap::Create(features, columns_, kind_.sparse_features));
    if (features.width() != kind_.feature_width) {
      return absl::InvalidArgumentError(absl::StrCat("it has ", features.width(),
                                                     " feature columns, but the others have ",
                                                     kind_.feature_width));
    }
    rows_.emplace_back(std::move(rows), graph.node_count());
    return absl::OkStatus();
  }

  void VisitIds(IdVisitor visit) const {
    for (size_t i = 0; i < graphs_.size(); ++i) {
      const std::string prefix = several() ? absl::StrCat(i, "/") : "";
      for (uint32_t node = 0; node < graphs_[i].node_count(); ++node) {
        visit(prefix + NodeId(graphs_[i], node), IdHashIn(graphs_[i], node));
      }
    }
  }

  void VisitRows(RowVisitor visit) {
    for (auto& [rows, count] : rows_) {
      rows.Rewind();
      for (uint32_t row = 0; row < count; ++row) visit(rows.Next());
    }
  }

  void VisitEdges(EdgeVisitor visit) const {
    for (size_t i = 0; i < graphs_.size(); ++i) {
      const std::span<const uint32_t> ends = graphs_[i].edges();
      const std::span<const float> weights = graphs_[i].edge_weights();
      const uint32_t first = bounds_[i];
      for (size_t edge = 0; edge < ends.size() / 2; ++edge) {
        visit({first + ends[2 * edge], first + ends[2 * edge + 1]},
              weights.empty() ? 1 : weights[edge]);
      }
    }
  }

  std::span<const Graph> graphs_;
  GraphKind kind_;
  FeatureColumnsPointer columns_;
  std::vector<uint32_t> bounds_{0};
  std::vector<std::pair<ColumnMap, uint32_t>> rows_;  // With how many there are.
};

}  // namespace

absl::StatusOr<IndexedGraph::Pointer> IndexedGraph::Of(std::span<const Graph> graphs) {
  if (graphs.empty()) return absl::InvalidArgumentError("there is no graph; give at least one");
  GK_ASSIGN_OR_RETURN(Segment segment, GraphSet(graphs).Index());
  return FromSegments({std::move(segment)});
}

}  // namespace graphkiln
