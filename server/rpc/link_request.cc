#include "server/rpc/link_request.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "models/graph/bipartite.h"
#include "models/graph/ids.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

using Ids = google::protobuf::RepeatedPtrField<std::string>;
using Nodes = std::vector<uint32_t>;
using links::LinkQuery;

// Finds nodes by their own names, on one side of a graph if it has two.
class Side {
 public:
  Side(const NodeInput& input, std::string_view prefix)
      : input_(input), graph_(*input.graph), prefix_(prefix) {}

  uint32_t Find(std::string_view id) const {
    std::optional<uint32_t> node;
    if (graph_.bipartite()) node = graph_.Find(absl::StrCat(prefix_, id));
    return node ? *node : graph_.Find(id).value_or(links::kUnknownNode);
  }

  // Leaves out unknown ids if there is somewhere to count them.
  absl::StatusOr<Nodes> Find(std::string_view field, const Ids& ids, uint32_t* skipped) const {
    Nodes nodes;
    nodes.reserve(ids.size());
    for (const std::string& id : ids) {
      if (const uint32_t node = Find(id); node != links::kUnknownNode) {
        nodes.push_back(node);
      } else if (skipped != nullptr) {
        ++*skipped;
      } else {
        return absl::NotFoundError(absl::StrFormat(
            "%s has %s, which the graph lacks; skip_unknown (--skip-unknown) passes over it; %s",
            field, QuoteText(id), input_.embedder->advice_on_unknown_ids()));
      }
    }
    return nodes;
  }

  bool Has(uint32_t node) const {
    return !graph_.bipartite() || IsTargetId(graph_.Id(node)) == (prefix_ == kTargetPrefix);
  }

  Nodes All() const {
    Nodes nodes(graph_.node_count());
    std::iota(nodes.begin(), nodes.end(), 0);
    if (graph_.bipartite()) std::erase_if(nodes, [&](uint32_t node) { return !Has(node); });
    return nodes;
  }

  absl::Status CheckHas(std::string_view field, const Nodes& nodes) const {
    const auto other = std::ranges::find_if_not(nodes, [&](uint32_t node) { return Has(node); });
    if (other == nodes.end()) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s has %s, but with this first id each must be on the %s side; ask for each side apart",
        field, QuoteText(graph_.Id(*other)), prefix_));
  }

 private:
  const NodeInput& input_;
  const IndexedGraph& graph_;
  std::string_view prefix_;
};

absl::Status CheckModel(const v1::PredictLinksRequest& request, const LinkQuery& query) {
  const TableEmbedder* table = query.table();
  if (request.samples() > 0 && (table == nullptr || table->NewSampler() == nullptr)) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "model \"%s\" has no generator to draw `samples` from; ask for the `top`, or train a "
        "graphgan model",
        request.model()));
  }
  if (table == nullptr) return absl::OkStatus();
  const std::vector<uint32_t> fan_out(request.fan_out().begin(), request.fan_out().end());
  return table->NewInference({.graph = query.graph, .fan_out = fan_out}).status();
}

absl::Status ResolveTargets(const v1::PredictLinksRequest& request, const NodeInput& input,
                            uint32_t* skipped, LinkQuery& query) {
  const bool forward = Side(input, kSourcePrefix).Has(query.sources.front());
  if (!forward) query.direction = Direction::kIn;
  const Side own(input, forward ? kSourcePrefix : kTargetPrefix);
  const Side other(input, forward ? kTargetPrefix : kSourcePrefix);
  if (!request.all()) GK_RETURN_IF_ERROR(own.CheckHas("ids", query.sources));
  if (request.candidates().empty()) {
    query.targets = other.All();
    return absl::OkStatus();
  }
  GK_ASSIGN_OR_RETURN(query.targets, other.Find("candidates", request.candidates(), skipped));
  std::ranges::sort(query.targets);
  query.targets.erase(std::ranges::unique(query.targets).begin(), query.targets.end());
  return other.CheckHas("candidates", query.targets);
}

}  // namespace

absl::Status CheckLinkRequest(const v1::PredictLinksRequest& request) {
  const bool paired = !request.pairs().empty();
  if (paired + (request.top() > 0) + (request.samples() > 0) != 1) {
    return absl::InvalidArgumentError("give one of `pairs`, `top` and `samples`");
  }
  if (!request.ids().empty() + request.all() != !paired) {
    return absl::InvalidArgumentError(paired ? "`pairs` take neither `ids` nor `all`"
                                             : "`top` and `samples` need either `ids` or `all`");
  }
  if (request.pairs_size() % 2 != 0) {
    return absl::InvalidArgumentError(
        absl::StrFormat("`pairs` has %d ids, but needs two for each pair", request.pairs_size()));
  }
  if (const uint32_t count = request.top() + request.samples(); count > kMaxLinksForSource) {
    return absl::InvalidArgumentError(absl::StrFormat("`%s` is %d, and the limit is %d",
                                                      request.top() ? "top" : "samples", count,
                                                      kMaxLinksForSource));
  }
  if (request.top() == 0 && (!request.candidates().empty() || request.include_known())) {
    return absl::InvalidArgumentError("`candidates` and `include_known` go with `top`");
  }
  if (!v1::LinkScore_IsValid(request.score())) {
    return absl::InvalidArgumentError(
        absl::StrFormat("`score` is %d, which this server doesn't know", request.score()));
  }
  if (request.samples() > 0 && request.score() != v1::LINK_SCORE_UNSPECIFIED) {
    return absl::InvalidArgumentError(
        "the score of `samples` is their probability; leave `score` out");
  }
  return absl::OkStatus();
}

absl::StatusOr<LinkQuery> ResolveLinkRequest(const v1::PredictLinksRequest& request,
                                             const NodeInput& input, uint32_t& skipped) {
  LinkQuery query{.embedder = input.embedder,
                  .graph = input.graph,
                  .score = request.score(),
                  .include_known = request.include_known()};
  GK_RETURN_IF_ERROR(CheckModel(request, query));
  const Side sources(input, kSourcePrefix);
  if (!request.pairs().empty()) {
    const Side targets(input, kTargetPrefix);
    for (int i = 0; i < request.pairs_size(); i += 2) {
      query.sources.push_back(sources.Find(request.pairs(i)));
      query.targets.push_back(targets.Find(request.pairs(i + 1)));
    }
    return query;
  }
  query.kind = request.top() > 0 ? LinkQuery::Kind::kTop : LinkQuery::Kind::kSamples;
  query.count = request.top() + request.samples();
  uint32_t* const tally = request.skip_unknown() ? &skipped : nullptr;
  GK_ASSIGN_OR_RETURN(query.sources,
                      request.all() ? sources.All() : sources.Find("ids", request.ids(), tally));
  if (request.top() > 0 && !query.sources.empty()) {
    GK_RETURN_IF_ERROR(ResolveTargets(request, input, tally, query));
  }
  return query;
}

}  // namespace graphkiln
