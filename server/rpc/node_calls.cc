#include "server/rpc/node_calls.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "server/rpc/rows_call.h"
#include "server/workers/derived_rows.h"

namespace graphkiln {
namespace {

using Nodes = std::vector<uint32_t>;

class EmbedCall final : public RowsCall<v1::EmbedNodesResponse> {
 public:
  using RowsCall::RowsCall;

 private:
  bool Pack(std::vector<v1::Features> blocks, v1::EmbedNodesResponse& response) override {
    packer().Add(std::move(blocks));
    backend().metrics.CountVectors(packer().Fill(response));
    return !packer().empty();
  }
};

class ClassifyCall final : public RowsCall<v1::ClassifyNodesResponse> {
 public:
  using RowsCall::RowsCall;

  void SetLabels(const LabelSet& labels) {
    response().mutable_labels()->mutable_names()->Assign(labels.names.begin(), labels.names.end());
    threshold_ = labels.threshold;
  }

 private:
  bool Pack(std::vector<v1::Features> blocks, v1::ClassifyNodesResponse& response) override {
    packer().Add(std::move(blocks));
    backend().metrics.CountClassified(packer().Fill(threshold_, response));
    return !packer().empty();
  }

  std::optional<float> threshold_;
};

absl::Status CheckEmbed(const v1::EmbedNodesRequest& request) {
  GK_RETURN_IF_ERROR(CheckChoiceOfNodes(request));
  if (!v1::Pooling_IsValid(request.pooling()) ||
      !v1::EdgeOperator_IsValid(request.edge_operator())) {
    return absl::InvalidArgumentError("`pooling` or `edge_operator` is none of its enum's values");
  }
  if (request.edge_operator() == v1::EDGE_OPERATOR_UNSPECIFIED) {
    if (request.pairs().empty()) return absl::OkStatus();
    return absl::InvalidArgumentError("`pairs` need an `edge_operator`, such as hadamard");
  }
  if (request.pooling() != v1::POOLING_UNSPECIFIED) {
    return absl::InvalidArgumentError("give either `pooling` or `edge_operator`");
  }
  if (request.new_only() || !request.ids().empty()) {
    return absl::InvalidArgumentError(
        "`edge_operator` answers for `pairs` or for every edge, not for `ids` or `new_only`");
  }
  if (request.pairs_size() % 2 == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("`pairs` has %d ids, but needs two for each pair", request.pairs_size()));
}

absl::StatusOr<Nodes> EndsOfEveryEdge(const IndexedGraph& graph) {
  if (graph.edge_count() > kMaxEmbeddedEdges) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the graph has %d edges, and one request embeds at most %d; name `pairs`",
                        graph.edge_count(), kMaxEmbeddedEdges));
  }
  Nodes ends;
  ends.reserve(2 * graph.edge_count());
  NeighborScratch scratch;
  for (uint32_t source = 0; source < graph.node_count(); ++source) {
    for (const uint32_t target : graph.NeighborsOf(source, Direction::kOut, scratch).nodes) {
      if (graph.directed() || source <= target) ends.insert(ends.end(), {source, target});
    }
  }
  return ends;
}

absl::Status EmbedPairs(const std::shared_ptr<EmbedCall>& call,
                        const v1::EmbedNodesRequest& request, const NodeInput& input,
                        const NodeQuery& query) {
  GK_ASSIGN_OR_RETURN(const Nodes ends, request.pairs().empty()
                                            ? EndsOfEveryEdge(*input.graph)
                                            : input.Find("pairs", request.pairs()));
  call->response().set_dimensions(PairWidth(request.edge_operator(), input.embedder->dimensions()));
  if (!call->Expect(ends.size() / 2, NamedByNode({input.graph, ends}, 2))) return absl::OkStatus();
  return StartPairing(call->backend().pool, input.embedder, query, request.edge_operator(), ends,
                      call);
}

absl::Status EmbedPooled(const std::shared_ptr<EmbedCall>& call,
                         const v1::EmbedNodesRequest& request, const NodeInput& input,
                         NodeQuery query) {
  const bool by_graph = !query.nodes;
  Nodes bounds = {0, static_cast<uint32_t>(query.size())};
  if (by_graph)
    bounds.assign(input.graph->graph_bounds().begin(), input.graph->graph_bounds().end());
  if (const auto empty = std::ranges::adjacent_find(bounds); empty != bounds.end()) {
    return absl::InvalidArgumentError(
        by_graph ? absl::StrCat("graph ", empty - bounds.begin(), " has no node to pool")
                 : "the additions bring no node to pool");
  }
  bounds.erase(bounds.begin());
  call->Expect(bounds.size(),
               RowPacker([by_graph](uint64_t row) { return by_graph ? absl::StrCat(row) : ""; }));
  StartPooling(call->backend().pool, input.embedder, std::move(query), request.pooling(),
               std::move(bounds), call);
  return absl::OkStatus();
}

absl::Status Embed(const std::shared_ptr<EmbedCall>& call, const v1::EmbedNodesRequest& request,
                   const NodeInput& input) {
  GK_ASSIGN_OR_RETURN(NodeQuery query, call->Begin(request, input));
  if (request.edge_operator() != v1::EDGE_OPERATOR_UNSPECIFIED) {
    return EmbedPairs(call, request, input, query);
  }
  call->response().set_dimensions(input.embedder->dimensions());
  if (request.pooling() != v1::POOLING_UNSPECIFIED) {
    return EmbedPooled(call, request, input, std::move(query));
  }
  AnswerForEachNode(call, input, std::move(query));
  return absl::OkStatus();
}

absl::Status Classify(const std::shared_ptr<ClassifyCall>& call,
                      const v1::ClassifyNodesRequest& request, const NodeInput& input) {
  const LabelSet* labels = input.embedder->labels();
  if (labels == nullptr) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "model \"%s\" wasn't trained on labels, so it can embed nodes but not classify them; train "
        "a graphsage or gcn model on a graph with node labels",
        request.model()));
  }
  GK_ASSIGN_OR_RETURN(NodeQuery query, call->Begin(request, input));
  query.output = NodeQuery::Output::kProbabilities;
  call->SetLabels(*labels);
  AnswerForEachNode(call, input, std::move(query));
  return absl::OkStatus();
}

}  // namespace

grpc::ServerWriteReactor<v1::EmbedNodesResponse>* StartEmbedNodes(
    const CallInfo& info, const v1::EmbedNodesRequest& request) {
  const bool lists_edges = request.edge_operator() != 0 && request.pairs().empty();
  const bool lists_graphs = request.pooling() != 0 && request.ids().empty();
  return StartRowsCall<EmbedCall>(info, request, CheckEmbed(request),
                                  lists_edges || lists_graphs ? Effort::kHeavy : Effort::kLight,
                                  Embed);
}

grpc::ServerWriteReactor<v1::ClassifyNodesResponse>* StartClassifyNodes(
    const CallInfo& info, const v1::ClassifyNodesRequest& request) {
  return StartRowsCall<ClassifyCall>(info, request, CheckChoiceOfNodes(request), Effort::kLight,
                                     Classify);
}

}  // namespace graphkiln
