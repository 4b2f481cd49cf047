// The calls that sample, score and judge graphs.
#include <utility>

#include "client/cpp/call.h"
#include "client/cpp/uploads.h"

namespace graphkiln {

absl::StatusOr<Samples> Client::GenerateGraphs(const v1::GenerateGraphsRequest& request) const {
  Samples samples;
  GK_ASSIGN_OR_RETURN(samples.provenance, GenerateGraphs(request, [&](Graph&& graph) {
                        samples.graphs.push_back(std::move(graph));
                        return absl::OkStatus();
                      }));
  return samples;
}

absl::StatusOr<Provenance> Client::GenerateGraphs(
    const v1::GenerateGraphsRequest& request,
    absl::FunctionRef<absl::Status(Graph&&)> on_graph) const {
  Provenance provenance;
  ChunkJoiner joiner;
  std::vector<Graph> graphs;
  const auto visit = [&](v1::GenerateGraphsResponse& response) {
    provenance = {response.version(), response.seed()};
    graphs.clear();
    GK_RETURN_IF_ERROR(joiner.Add(std::move(*response.mutable_chunk()), graphs));
    for (Graph& graph : graphs) GK_RETURN_IF_ERROR(on_graph(std::move(graph)));
    return absl::OkStatus();
  };
  GK_RETURN_IF_ERROR(Call(*this).ReadAll<v1::GenerateGraphsResponse>(request, visit));
  GK_RETURN_IF_ERROR(joiner.Finish());
  return provenance;
}

absl::StatusOr<v1::ScoreGraphsResponse> Client::ScoreGraphs(v1::ScoreGraphsRequest request) const {
  Uploads uploads(*this);
  GK_RETURN_IF_ERROR(uploads.Shrink(*request.mutable_data()));
  v1::ScoreGraphsResponse all;
  const auto visit = [&](const v1::ScoreGraphsResponse& response) {
    all.MergeFrom(response);
    return absl::OkStatus();
  };
  GK_RETURN_IF_ERROR(Call(*this).ReadAll<v1::ScoreGraphsResponse>(request, visit));
  return all;
}

absl::StatusOr<v1::EvaluateGraphsResponse> Client::EvaluateGraphs(
    v1::EvaluateGraphsRequest request) const {
  Uploads uploads(*this);
  if (request.has_reference()) GK_RETURN_IF_ERROR(uploads.Shrink(*request.mutable_reference()));
  if (request.has_generated()) GK_RETURN_IF_ERROR(uploads.Shrink(*request.mutable_generated()));
  if (request.has_training()) GK_RETURN_IF_ERROR(uploads.Shrink(*request.mutable_training()));
  return Call(*this).Unary<v1::EvaluateGraphsResponse>(request);
}

}  // namespace graphkiln
