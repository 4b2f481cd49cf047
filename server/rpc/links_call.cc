#include "server/rpc/links_call.h"

#include <deque>
#include <memory>
#include <utility>

#include "models/graph/bipartite.h"
#include "models/graph/chunks.h"
#include "server/rpc/link_request.h"
#include "server/rpc/rows_call.h"
#include "server/workers/link_tasks.h"

namespace graphkiln {
namespace {

// What a row takes besides its ids' text.
constexpr size_t kRowBytes = 16;

class LinksCall final : public OrderedCall<v1::PredictLinksResponse, LinkBlock> {
 public:
  using OrderedCall::OrderedCall;

  void Name(const v1::PredictLinksRequest& request, IndexedGraph::Pointer graph) {
    request_ = &request;
    graph_ = std::move(graph);
  }

 private:
  bool Pack(std::vector<LinkBlock> blocks, v1::PredictLinksResponse& response) override {
    for (const LinkBlock& block : blocks) {
      waiting_.insert(waiting_.end(), block.links.begin(), block.links.end());
    }
    response.clear_sources();
    response.clear_targets();
    response.clear_scores();
    response.clear_unknown_rows();
    for (size_t bytes = 0; !waiting_.empty(); waiting_.pop_front(), ++rows_) {
      const links::Link& link = waiting_.front();
      std::string source = IdOf(link.source, 0);
      std::string target = IdOf(link.target, 1);
      bytes += source.size() + target.size() + kRowBytes;
      if (bytes > kChunkBytes && !response.scores().empty()) return true;
      if (link.source == links::kUnknownNode || link.target == links::kUnknownNode) {
        response.add_unknown_rows(response.scores_size());
      }
      response.add_sources(std::move(source));
      response.add_targets(std::move(target));
      response.add_scores(link.score);
    }
    return false;
  }

  std::string IdOf(uint32_t node, int end) const {
    if (!request_->pairs().empty()) return request_->pairs(2 * rows_ + end);
    const std::string id = graph_->Id(node);
    return graph_->bipartite() ? std::string(WithoutSide(id)) : id;
  }

  const v1::PredictLinksRequest* request_ = nullptr;
  IndexedGraph::Pointer graph_;
  std::deque<links::Link> waiting_;
  size_t rows_ = 0;
};

absl::Status Answer(const std::shared_ptr<LinksCall>& call, const v1::PredictLinksRequest& request,
                    const NodeInput& input) {
  if (call->cancelled()) return absl::CancelledError();
  uint32_t skipped = 0;
  GK_ASSIGN_OR_RETURN(links::LinkQuery query, ResolveLinkRequest(request, input, skipped));
  query.seed = call->Stamp(request, input.version);
  call->response().set_dataset_version(input.dataset_version);
  call->response().set_skipped_ids(skipped);
  call->Name(request, input.graph);
  if (query.sources.empty()) {
    call->Send({}, nullptr);
    return absl::OkStatus();
  }
  return StartLinks(call->backend().pool, std::move(query),
                    {request.fan_out().begin(), request.fan_out().end()}, call);
}

}  // namespace

grpc::ServerWriteReactor<v1::PredictLinksResponse>* StartPredictLinks(
    const CallInfo& info, const v1::PredictLinksRequest& request) {
  // Anything but pairs may go through every node of the graph.
  const Effort effort = request.pairs().empty() ? Effort::kHeavy : Effort::kLight;
  absl::Status valid = CheckLinkRequest(request);
  valid.Update(CheckFanOut(request));
  return StartRowsCall<LinksCall>(info, request, valid, effort, Answer);
}

}  // namespace graphkiln
