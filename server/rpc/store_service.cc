#include <memory>
#include <vector>

#include "absl/strings/str_format.h"
#include "graphkiln/v1/store_service.grpc.pb.h"
#include "models/graph/status_macros.h"
#include "server/rpc/lists.h"
#include "server/rpc/services.h"
#include "server/rpc/transfer_calls.h"
#include "server/rpc/watch_call.h"
#include "server/store/aliases.h"
#include "server/store/datasets.h"

namespace graphkiln {
namespace {

using Context = grpc::CallbackServerContext;
using Unary = grpc::ServerUnaryReactor;

template <typename Message>
absl::Status Assign(absl::StatusOr<Message> result, Message* field) {
  GK_ASSIGN_OR_RETURN(*field, std::move(result));
  return absl::OkStatus();
}

// Here 0 doesn't mean the latest: a request that names no version deletes nothing.
absl::StatusOr<std::vector<uint32_t>> VersionsToDelete(const VersionedFolder& folder,
                                                       const auto& request) {
  GK_RETURN_IF_ERROR(ValidateName("name", request.name()));
  if (request.all_versions() == (request.version() != 0)) {
    return absl::InvalidArgumentError(
        absl::StrFormat("version is %d and all_versions is %v; give exactly one of them",
                        request.version(), request.all_versions()));
  }
  GK_RETURN_IF_ERROR(folder.Resolve(request.name(), request.version()).status());
  if (request.all_versions()) return folder.Versions(request.name());
  return std::vector{request.version()};
}

class StoreService final : public v1::StoreService::CallbackService {
 public:
  explicit StoreService(Backend& backend) : backend_(backend), store_(backend.store) {}

  Unary* ListModels(Context* context, const v1::ListModelsRequest* request,
                    v1::ListModelsResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__},
                          [=, this] { return ListModelPage(store_, *request, *response); });
  }

  Unary* GetModel(Context* context, const v1::GetModelRequest* request,
                  v1::GetModelResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__}, [=, this] {
      return Assign(DescribeModel(store_, request->name(), request->version()),
                    response->mutable_model());
    });
  }

  grpc::ServerWriteReactor<v1::DownloadModelResponse>* DownloadModel(
      Context* context, const v1::DownloadModelRequest* request) override {
    return StartDownloadModel({backend_, context, __func__}, *request);
  }

  Unary* DeleteModel(Context* context, const v1::DeleteModelRequest* request,
                     v1::DeleteModelResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__}, [=, this]() -> absl::Status {
      GK_ASSIGN_OR_RETURN(const auto versions, VersionsToDelete(store_.models(), *request));
      response->mutable_versions()->Add(versions.begin(), versions.end());
      const absl::Status status =
          aliases_.DeleteVersions(request->name(), versions, request->all_versions());
      backend_.models.Refresh(request->name());
      return status;
    });
  }

  Unary* SetAlias(Context* context, const v1::SetAliasRequest* request,
                  v1::SetAliasResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__}, [=, this]() -> absl::Status {
      v1::Alias& alias = *response->mutable_alias() = request->alias();
      GK_RETURN_IF_ERROR(ValidateAlias("alias", alias.name()));
      GK_ASSIGN_OR_RETURN(const ModelHandle target,
                          backend_.models.Load(alias.model(), alias.version()));
      alias.set_model(std::string(SplitAlias(alias.model()).name));
      alias.set_version(target.version);
      GK_ASSIGN_OR_RETURN(const uint32_t previous,
                          aliases_.Set(alias.model(), alias.name(), alias.version()));
      response->set_previous_version(previous);
      backend_.models.Refresh(alias.model());
      return absl::OkStatus();
    });
  }

  Unary* ListAliases(Context* context, const v1::ListAliasesRequest* request,
                     v1::ListAliasesResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__},
                          [=, this] { return ListAliasPage(store_, *request, *response); });
  }

  Unary* DeleteAlias(Context* context, const v1::DeleteAliasRequest* request,
                     v1::DeleteAliasResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__}, [=, this]() -> absl::Status {
      GK_ASSIGN_OR_RETURN(const uint32_t version,
                          aliases_.Remove(request->model(), request->name()));
      response->mutable_alias()->set_model(request->model());
      response->mutable_alias()->set_name(request->name());
      response->mutable_alias()->set_version(version);
      backend_.models.Refresh(request->model());
      return absl::OkStatus();
    });
  }

  grpc::ServerReadReactor<v1::PutDatasetRequest>* PutDataset(
      Context* context, v1::PutDatasetResponse* response) override {
    return StartPutDataset({backend_, context, __func__}, *response);
  }

  grpc::ServerReadReactor<v1::AppendDatasetRequest>* AppendDataset(
      Context* context, v1::AppendDatasetResponse* response) override {
    return StartAppendDataset({backend_, context, __func__}, *response);
  }

  Unary* ListDatasets(Context* context, const v1::ListDatasetsRequest* request,
                      v1::ListDatasetsResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__},
                          [=, this] { return ListDatasetPage(store_, *request, *response); });
  }

  Unary* GetDataset(Context* context, const v1::GetDatasetRequest* request,
                    v1::GetDatasetResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__}, [=, this] {
      return Assign(DescribeDataset(store_, request->name(), request->version()),
                    response->mutable_dataset());
    });
  }

  Unary* DeleteDataset(Context* context, const v1::DeleteDatasetRequest* request,
                       v1::DeleteDatasetResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__}, [=, this]() -> absl::Status {
      GK_ASSIGN_OR_RETURN(const auto versions, VersionsToDelete(store_.datasets(), *request));
      response->mutable_versions()->Add(versions.begin(), versions.end());
      const absl::Status status = backend_.jobs.DeleteDataset(request->name(), versions);
      backend_.graphs.Refresh(request->name());
      return status;
    });
  }

  Unary* ListJobs(Context* context, const v1::ListJobsRequest* request,
                  v1::ListJobsResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__}, [=, this] {
      return ListJobPage(store_, backend_.jobs, *request, *response);
    });
  }

  Unary* GetJob(Context* context, const v1::GetJobRequest* request,
                v1::GetJobResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__}, [=, this] {
      return Assign(ReadJob(backend_, request->id()), response->mutable_job());
    });
  }

  grpc::ServerWriteReactor<v1::WatchJobResponse>* WatchJob(
      Context* context, const v1::WatchJobRequest* request) override {
    return WatchCall<v1::WatchJobResponse>::Start({backend_, context, __func__},
                                                  [request] { return request->id(); });
  }

  Unary* CancelJob(Context* context, const v1::CancelJobRequest* request,
                   v1::CancelJobResponse* response) override {
    return AnswerFromDisk({backend_, context, __func__}, [=, this] {
      return Assign(backend_.jobs.Cancel(request->id()), response->mutable_job());
    });
  }

 private:
  Backend& backend_;
  const Store& store_;
  const Aliases aliases_{store_.models()};
};

}  // namespace

std::unique_ptr<grpc::Service> NewStoreService(Backend& backend) {
  return std::make_unique<StoreService>(backend);
}

}  // namespace graphkiln
