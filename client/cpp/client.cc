// Every RPC is in this one file, because gRPC's headers are slow to compile.
#include "client/cpp/client.h"

#include <map>
#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/random/random.h"
#include "absl/strings/str_format.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "client/cpp/call.h"
#include "google/protobuf/wrappers.pb.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/generic/generic_stub.h"
#include "models/graph/chunks.h"

namespace graphkiln {
namespace {

using Store = v1::StoreService::Stub;

constexpr absl::Duration kConnectTimeout = absl::Seconds(5);
constexpr absl::Duration kCleanUpTimeout = absl::Seconds(5);

std::string UniqueId() {
  absl::BitGen random;
  return absl::StrFormat("%016x%016x", random(), random());
}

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

template <typename Request>
Request JobRequestFor(std::string_view id) {
  Request request;
  request.set_id(id);
  return request;
}

template <typename Request, typename Response, typename Item>
absl::StatusOr<std::vector<Item>> ReadPages(
    auto fetch, const google::protobuf::RepeatedPtrField<Item>& (Response::*items)() const) {
  std::vector<Item> all;
  Request request;
  do {
    GK_ASSIGN_OR_RETURN(const Response page, fetch(request));
    all.insert(all.end(), (page.*items)().begin(), (page.*items)().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return all;
}

}  // namespace

Client::Call::Call(const Client& client)
    : connection_(*client.connection_), on_stop_(client.stop_, [this] { context_.TryCancel(); }) {
  if (client.deadline_ != absl::InfiniteFuture()) {
    context_.set_deadline(absl::ToChronoTime(client.deadline_));
  }
}

absl::Status Client::Call::Convert(const grpc::Status& status) const {
  if (status.error_code() == grpc::StatusCode::UNAVAILABLE &&
      connection_.channel->GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_TRANSIENT_FAILURE) {
    return absl::UnavailableError(absl::StrFormat(
        "no server answers at %s; start graphkiln-server, or check the address (%s)",
        connection_.address, status.error_message()));
  }
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  if (code == absl::StatusCode::kUnavailable)
    return {code, connection_.address + " is unavailable: " + status.error_message()};
  if (!status.error_message().empty()) return {code, status.error_message()};
  return {code, status.ok() ? "" : "the server answered " + absl::StatusCodeToString(code)};
}

// The temporary datasets of one call, which are deleted with this object.
class Client::Uploads {
 public:
  explicit Uploads(const Client& client) : client_(client) {}
  Uploads(const Uploads&) = delete;
  Uploads& operator=(const Uploads&) = delete;

  ~Uploads() {
    // The call may have ended because it was stopped or ran out of time.
    const Client fresh = client_.WithStopToken({}).WithDeadline(absl::Now() + kCleanUpTimeout);
    for (const auto& [name, version] : versions_) fresh.DeleteDataset(name, version).IgnoreError();
  }

  // Replaces graphs that are too large to go inline with a dataset. The same graphs and key give
  // the same reference, so that a repeated request is the same request.
  absl::Status Shrink(v1::GraphSource& source, std::string_view key = UniqueId()) {
    if (source.has_dataset() || source.ByteSizeLong() <= kChunkBytes) return absl::OkStatus();
    std::vector<Graph> graphs;
    absl::crc32c_t contents{};
    for (Graph& graph : *source.mutable_graphs()) {
      contents = absl::ExtendCrc32c(contents, graph.SerializeAsString());
      graphs.push_back(std::move(graph));
    }
    const std::string name =
        absl::StrFormat("upload-%08x%08x", static_cast<uint32_t>(absl::ComputeCrc32c(key)),
                        static_cast<uint32_t>(contents));
    source.clear_graphs();
    source.mutable_dataset()->set_name(name);
    versions_[name] = std::nullopt;  // It may be stored even if no reply comes.
    GK_ASSIGN_OR_RETURN(const v1::Dataset dataset, client_.PutDataset(name, std::move(graphs)));
    versions_[name] = dataset.version();
    return absl::OkStatus();
  }

  bool empty() const { return versions_.empty(); }

  void Keep(const v1::DatasetRef& dataset) {
    const auto found = versions_.find(dataset.name());
    if (found != versions_.end() && found->second == dataset.version()) versions_.erase(found);
  }

 private:
  const Client& client_;
  std::map<std::string, std::optional<uint32_t>> versions_;
};

Client::Client(std::string address) {
  grpc::ChannelArguments arguments;
  // Despite its name, this is how long an attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, absl::ToInt64Milliseconds(kConnectTimeout));
  // gRPC would send even loopback traffic to $http_proxy.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto channel =
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  connection_ = std::make_shared<Connection>(Connection{std::move(address), channel,
                                                        v1::GraphService::NewStub(channel),
                                                        v1::StoreService::NewStub(channel)});
}

Client Client::WithDeadline(absl::Time deadline) const {
  Client copy = *this;
  copy.deadline_ = deadline;
  return copy;
}

Client Client::WithStopToken(std::stop_token stop) const {
  Client copy = *this;
  copy.stop_ = std::move(stop);
  return copy;
}

absl::Status Client::CheckHealth() const {
  // gRPC ships no C++ messages for grpc.health.v1, but these two are the same on the wire.
  using Request = google::protobuf::StringValue;
  using Response = google::protobuf::Int32Value;
  constexpr int kServing = 1;
  const Request request;
  Response response;
  Call call(*this);
  grpc::Status status;
  absl::Notification done;
  grpc::TemplatedGenericStub<Request, Response>(connection_->channel)
      .UnaryCall(call.context(), "/grpc.health.v1.Health/Check", {}, &request, &response,
                 [&](grpc::Status result) {
                   status = std::move(result);
                   done.Notify();
                 });
  done.WaitForNotification();
  GK_RETURN_IF_ERROR(call.Convert(status));
  if (response.value() == kServing) return absl::OkStatus();
  return absl::UnavailableError("the server at " + connection_->address + " isn't serving");
}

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
  Call call(*this);
  GK_RETURN_IF_ERROR(
      call.ReadAll(connection_->graphs->GenerateGraphs(call.context(), request), visit));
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
  Call call(*this);
  GK_RETURN_IF_ERROR(
      call.ReadAll(connection_->graphs->ScoreGraphs(call.context(), request), visit));
  return all;
}

absl::StatusOr<v1::EvaluateGraphsResponse> Client::EvaluateGraphs(
    v1::EvaluateGraphsRequest request) const {
  Uploads uploads(*this);
  if (request.has_reference()) GK_RETURN_IF_ERROR(uploads.Shrink(*request.mutable_reference()));
  if (request.has_generated()) GK_RETURN_IF_ERROR(uploads.Shrink(*request.mutable_generated()));
  if (request.has_training()) GK_RETURN_IF_ERROR(uploads.Shrink(*request.mutable_training()));
  return Call(*this).Unary(&v1::GraphService::Stub::EvaluateGraphs, *connection_->graphs, request);
}

absl::StatusOr<v1::Job> Client::StartTraining(v1::TrainRequest request) const {
  if (request.request_id().empty()) request.set_request_id(UniqueId());
  Uploads uploads(*this);
  GK_RETURN_IF_ERROR(uploads.Shrink(*request.mutable_data(), request.request_id()));
  if (!uploads.empty()) request.set_discard_dataset(true);

  std::optional<v1::Job> job;
  const auto send = [&] {
    Call call(*this);
    return call.ReadAll(connection_->graphs->Train(call.context(), request),
                        [&](const v1::TrainResponse& response) {
                          job = response.job();
                          return absl::CancelledError();  // The job outlives the stream.
                        });
  };
  absl::Status status = send();
  if (absl::IsUnavailable(status)) status = send();
  if (!job) return status.ok() ? absl::InternalError("the server named no job") : status;
  // The job discards its own dataset, which isn't this upload if an earlier request started it.
  uploads.Keep(job->dataset());
  return *std::move(job);
}

absl::StatusOr<v1::Job> Client::WatchJob(std::string_view id, JobCallback on_update) const {
  v1::Job job;
  const auto visit = [&](const v1::WatchJobResponse& response) {
    on_update(job = response.job());
    return absl::OkStatus();
  };
  Call call(*this);
  GK_RETURN_IF_ERROR(call.ReadAll(
      connection_->store->WatchJob(call.context(), JobRequestFor<v1::WatchJobRequest>(id)), visit));
  return job;
}

absl::StatusOr<v1::Job> Client::Train(v1::TrainRequest request, JobCallback on_update) const {
  GK_ASSIGN_OR_RETURN(const v1::Job job, StartTraining(std::move(request)));
  return WatchJob(job.id(), on_update);
}

absl::StatusOr<std::vector<v1::Job>> Client::ListJobs() const {
  return ReadPages<v1::ListJobsRequest, v1::ListJobsResponse, v1::Job>(
      [&](const auto& page) { return Call(*this).ToStore(&Store::ListJobs, page); },
      &v1::ListJobsResponse::jobs);
}

absl::StatusOr<v1::Job> Client::GetJob(std::string_view id) const {
  GK_ASSIGN_OR_RETURN(const auto response,
                      Call(*this).ToStore(&Store::GetJob, JobRequestFor<v1::GetJobRequest>(id)));
  return response.job();
}

absl::StatusOr<v1::Job> Client::CancelJob(std::string_view id) const {
  GK_ASSIGN_OR_RETURN(
      const auto response,
      Call(*this).ToStore(&Store::CancelJob, JobRequestFor<v1::CancelJobRequest>(id)));
  return response.job();
}

absl::StatusOr<std::vector<v1::Model>> Client::ListModels() const {
  return ReadPages<v1::ListModelsRequest, v1::ListModelsResponse, v1::Model>(
      [&](const auto& page) { return Call(*this).ToStore(&Store::ListModels, page); },
      &v1::ListModelsResponse::models);
}

absl::StatusOr<v1::Model> Client::GetModel(const VersionedName& model) const {
  GK_ASSIGN_OR_RETURN(
      const auto response,
      Call(*this).ToStore(&Store::GetModel, RequestFor<v1::GetModelRequest>(model)));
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
  Call call(*this);
  GK_RETURN_IF_ERROR(
      call.ReadAll(connection_->store->DownloadModel(call.context(), request), visit));
  return version;
}

absl::StatusOr<Client::Versions> Client::DeleteModel(std::string_view name,
                                                     std::optional<uint32_t> version) const {
  const auto request = DeleteRequestFor<v1::DeleteModelRequest>(name, version);
  GK_ASSIGN_OR_RETURN(const auto response, Call(*this).ToStore(&Store::DeleteModel, request));
  return Versions(response.versions().begin(), response.versions().end());
}

absl::StatusOr<v1::Dataset> Client::PutDataset(std::string_view name,
                                               std::vector<Graph> graphs) const {
  Chunker chunker;
  for (Graph& graph : graphs) chunker.Add(std::move(graph));
  Call call(*this);
  v1::PutDatasetResponse response;
  const auto stream = connection_->store->PutDataset(call.context(), &response);
  v1::PutDatasetRequest request;
  request.set_name(name);
  do {
    *request.mutable_chunk() = chunker.Take();
    request.set_last(chunker.empty());
  } while (stream->Write(request) && !request.last());
  stream->WritesDone();
  GK_RETURN_IF_ERROR(call.Convert(stream->Finish()));
  return response.dataset();
}

absl::StatusOr<std::vector<v1::Dataset>> Client::ListDatasets() const {
  return ReadPages<v1::ListDatasetsRequest, v1::ListDatasetsResponse, v1::Dataset>(
      [&](const auto& page) { return Call(*this).ToStore(&Store::ListDatasets, page); },
      &v1::ListDatasetsResponse::datasets);
}

absl::StatusOr<v1::Dataset> Client::GetDataset(const VersionedName& dataset) const {
  GK_ASSIGN_OR_RETURN(
      const auto response,
      Call(*this).ToStore(&Store::GetDataset, RequestFor<v1::GetDatasetRequest>(dataset)));
  return response.dataset();
}

absl::StatusOr<Client::Versions> Client::DeleteDataset(std::string_view name,
                                                       std::optional<uint32_t> version) const {
  const auto request = DeleteRequestFor<v1::DeleteDatasetRequest>(name, version);
  GK_ASSIGN_OR_RETURN(const auto response, Call(*this).ToStore(&Store::DeleteDataset, request));
  return Versions(response.versions().begin(), response.versions().end());
}

}  // namespace graphkiln
