#include "server/rpc/node_input.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "models/graph/ids.h"
#include "models/graph/names.h"
#include "models/graph/status_macros.h"
#include "models/indexed/appended_graph.h"
#include "server/store/datasets.h"

namespace graphkiln {
namespace {

// A request within both takes less time to resolve than to hand to another thread and back.
constexpr size_t kSmallBytes = 8 << 10;
constexpr uint64_t kSmallNodes = 64;

uint64_t InlineNodes(const NodeRequest& request) {
  uint64_t nodes = 0;
  for (const Graph& graph : request.data.graphs()) nodes += graph.node_count();
  for (const Graph& graph : request.additions) nodes += graph.node_count();
  return nodes;
}

bool HasData(const NodeRequest& request) {
  return request.data.has_dataset() || !request.data.graphs().empty();
}

absl::Status Check(const NodeRequest& request) {
  GK_RETURN_IF_ERROR(ValidateModelName("model", request.model));
  if (HasData(request)) {
    GK_RETURN_IF_ERROR(CheckGraphSource("data", request.data));
  } else if (!request.additions.empty()) {
    return absl::InvalidArgumentError("there are `additions`, but no `data` to add them to");
  }
  if (const uint64_t nodes = InlineNodes(request); nodes > kMaxInlineNodes) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the request's own graphs have %d nodes, and the limit is %d; put them in a "
        "dataset and name that",
        nodes, kMaxInlineNodes));
  }
  return absl::OkStatus();
}

// `stored` is the dataset, if the request names one.
absl::StatusOr<NodeInput> Assemble(const Store& store, const NodeRequest& request,
                                   const ModelHandle& model, GraphHandle stored) {
  NodeInput input{.embedder = std::dynamic_pointer_cast<const Embedder>(model.model),
                  .version = model.version,
                  .dataset_version = stored.version};
  if (input.embedder == nullptr) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "model \"%s\" is a graph generator, which knows nothing of nodes; name a graphsage, gcn, "
        "node2vec or graphgan model",
        request.model));
  }
  IndexedGraph::Pointer given = std::move(stored.graph);
  if (!request.data.graphs().empty()) {
    GK_ASSIGN_OR_RETURN(const std::vector<Graph> graphs,
                        ResolveGraphSource(store, "data", request.data));
    GK_ASSIGN_OR_RETURN(given, IndexedGraph::Of(graphs));
  }
  if (!request.additions.empty()) {
    const uint32_t first_new = given->node_count();
    std::vector<Graph> additions(request.additions.begin(), request.additions.end());
    GK_ASSIGN_OR_RETURN(given, WithAdditions(std::move(given), additions));
    for (uint32_t node = first_new; node < given->node_count(); ++node)
      input.new_ids.Add(given->Id(node));
  }
  GK_ASSIGN_OR_RETURN(input.graph, input.embedder->GraphFor(std::move(given)));
  return input;
}

absl::StatusOr<NodeInput> Load(Backend& backend, const NodeRequest& request) {
  std::optional<ModelHandle> model = backend.models.Find(request.model, request.version);
  if (!model) {
    GK_ASSIGN_OR_RETURN(model, backend.models.Load(request.model, request.version));
  }
  GraphHandle stored;
  if (request.data.has_dataset()) {
    const v1::DatasetRef& dataset = request.data.dataset();
    GK_ASSIGN_OR_RETURN(stored, backend.graphs.Load(dataset.name(), dataset.version()));
  }
  return Assemble(backend.store, request, *model, std::move(stored));
}

// How ids are spelt in a graph where they aren't just the user's own.
std::string_view Spelling(const IndexedGraph& graph) {
  if (graph.graph_bounds().size() > 2) {
    return "with several graphs an id is POSITION/ID, such as \"0/a\"; ";
  }
  return graph.bipartite() ? "in a bipartite graph an id begins with source: or target:; " : "";
}

}  // namespace

absl::StatusOr<std::vector<uint32_t>> NodeInput::Find(
    std::string_view field, const google::protobuf::RepeatedPtrField<std::string>& ids) const {
  std::vector<uint32_t> nodes;
  nodes.reserve(ids.size());
  const std::string* first_unknown = nullptr;
  for (const std::string& id : ids) {
    if (const std::optional<uint32_t> node = graph->Find(id)) {
      nodes.push_back(*node);
    } else if (first_unknown == nullptr) {
      first_unknown = &id;
    }
  }
  if (first_unknown == nullptr) return nodes;
  const size_t others = ids.size() - nodes.size() - 1;
  return absl::NotFoundError(
      absl::StrFormat("%s has %s%s, which the graph lacks; %s%s", field, QuoteText(*first_unknown),
                      others > 0 ? absl::StrCat(" and ", others, " more") : "", Spelling(*graph),
                      embedder->advice_on_unknown_ids()));
}

void ResolveNodeInput(Backend& backend, const NodeRequest& request, Effort effort,
                      absl::AnyInvocable<void(absl::StatusOr<NodeInput>)> then) {
  if (const absl::Status valid = Check(request); !valid.ok()) {
    then(valid);
    return;
  }
  if (effort == Effort::kLight && request.bytes <= kSmallBytes &&
      InlineNodes(request) <= kSmallNodes) {
    const v1::DatasetRef& dataset = request.data.dataset();
    const std::optional<ModelHandle> model = backend.models.Find(request.model, request.version);
    std::optional<GraphHandle> stored = GraphHandle();
    if (request.data.has_dataset()) stored = backend.graphs.Find(dataset.name(), dataset.version());
    if (model && stored) {
      then(Assemble(backend.store, request, *model, *std::move(stored)));
      return;
    }
  }
  backend.disk.Post(
      [&backend, request, then = std::move(then)]() mutable { then(Load(backend, request)); });
}

}  // namespace graphkiln
