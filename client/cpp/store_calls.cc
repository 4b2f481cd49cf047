// The calls that manage models and datasets.
#include <utility>

#include "client/cpp/call.h"

namespace graphkiln {
namespace {

template <typename Request>
Request RequestFor(const VersionedName& item) {
  Request request;
  request.set_name(item.name);
  request.set_version(item.version);
  return request;
}

template <typename Request>
Request DeleteRequestFor(std::string_view name, std::optional<uint32_t> version) {
  auto request = RequestFor<Request>({std::string(name), version.value_or(0)});
  request.set_all_versions(!version.has_value());
  return request;
}

}  // namespace

absl::StatusOr<std::vector<v1::Model>> Client::ListModels() const {
  return ReadPages<v1::ListModelsRequest>(&v1::ListModelsResponse::models);
}

absl::StatusOr<v1::Model> Client::GetModel(const VersionedName& model) const {
  GK_ASSIGN_OR_RETURN(const auto response, Call(*this).Unary<v1::GetModelResponse>(
                                               RequestFor<v1::GetModelRequest>(model)));
  return response.model();
}

absl::StatusOr<uint32_t> Client::DownloadModel(
    const VersionedName& model, absl::FunctionRef<absl::Status(std::string_view)> on_bytes) const {
  const auto request = RequestFor<v1::DownloadModelRequest>(model);
  uint32_t version = 0;
  const auto visit = [&](const v1::DownloadModelResponse& response) {
    version = response.version();
    return on_bytes(response.data());
  };
  GK_RETURN_IF_ERROR(Call(*this).ReadAll<v1::DownloadModelResponse>(request, visit));
  return version;
}

absl::StatusOr<Client::Versions> Client::DeleteModel(std::string_view name,
                                                     std::optional<uint32_t> version) const {
  const auto request = DeleteRequestFor<v1::DeleteModelRequest>(name, version);
  GK_ASSIGN_OR_RETURN(const auto response, Call(*this).Unary<v1::DeleteModelResponse>(request));
  return Versions(response.versions().begin(), response.versions().end());
}

absl::StatusOr<v1::SetAliasResponse> Client::SetAlias(const VersionedName& model,
                                                      std::string_view alias) const {
  v1::SetAliasRequest request;
  *request.mutable_alias() = RequestFor<v1::Alias>({std::string(alias), model.version});
  request.mutable_alias()->set_model(model.name);
  return Call(*this).Unary<v1::SetAliasResponse>(request);
}

absl::StatusOr<std::vector<v1::Alias>> Client::ListAliases() const {
  return ReadPages<v1::ListAliasesRequest>(&v1::ListAliasesResponse::aliases);
}

absl::StatusOr<v1::Alias> Client::DeleteAlias(std::string_view model,
                                              std::string_view alias) const {
  v1::DeleteAliasRequest request;
  request.set_model(model);
  request.set_name(alias);
  GK_ASSIGN_OR_RETURN(const auto response, Call(*this).Unary<v1::DeleteAliasResponse>(request));
  return response.alias();
}

absl::StatusOr<v1::Dataset> Client::PutDataset(std::string_view name,
                                               std::vector<Graph> graphs) const {
  v1::PutDatasetRequest request;
  request.set_name(name);
  GK_ASSIGN_OR_RETURN(const auto response,
                      Call(*this).SendChunks<v1::PutDatasetResponse>(request, std::move(graphs)));
  return response.dataset();
}

absl::StatusOr<v1::AppendDatasetResponse> Client::AppendDataset(
    std::string_view name, std::vector<Graph> additions) const {
  v1::AppendDatasetRequest request;
  request.set_name(name);
  return Call(*this).SendChunks<v1::AppendDatasetResponse>(request, std::move(additions));
}

absl::StatusOr<std::vector<v1::Dataset>> Client::ListDatasets() const {
  return ReadPages<v1::ListDatasetsRequest>(&v1::ListDatasetsResponse::datasets);
}

absl::StatusOr<v1::Dataset> Client::GetDataset(const VersionedName& dataset) const {
  GK_ASSIGN_OR_RETURN(const auto response, Call(*this).Unary<v1::GetDatasetResponse>(
                                               RequestFor<v1::GetDatasetRequest>(dataset)));
  return response.dataset();
}

absl::StatusOr<Client::Versions> Client::DeleteDataset(std::string_view name,
                                                       std::optional<uint32_t> version) const {
  const auto request = DeleteRequestFor<v1::DeleteDatasetRequest>(name, version);
  GK_ASSIGN_OR_RETURN(const auto response, Call(*this).Unary<v1::DeleteDatasetResponse>(request));
  return Versions(response.versions().begin(), response.versions().end());
}

}  // namespace graphkiln
