#include "server/server.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "absl/base/call_once.h"
#include "absl/log/log.h"
#include "absl/time/clock.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "models/families.h"
#include "models/graph/status_macros.h"
#include "rpc/health.pb.h"
#include "server/address.h"
#include "server/rpc/services.h"
#include "server/system/resources.h"

namespace graphkiln {
namespace {

constexpr int kDiskThreads = 4;
constexpr absl::Duration kStorePollInterval = absl::Seconds(1);

JobLimits ChooseJobLimits(const ServerOptions& options) {
  // A quarter of the memory is left for serving.
  const uint64_t fair_memory = UsableMemory() / 4 * 3 / std::max(options.max_jobs, 1);
  return {.jobs = options.max_jobs,
          .threads = options.job_threads > 0 ? options.job_threads : UsableCpus(),
          .memory_bytes = options.job_memory > 0 ? options.job_memory : fair_memory};
}

class GrpcServer final : public Server {
 public:
  GrpcServer(ServerOptions options, Store store)
      : options_(std::move(options)), store_(std::move(store)) {}

  ~GrpcServer() override {
    if (grpc_ == nullptr) return;
    grpc_->GetHealthCheckService()->Shutdown();
    stopping_ = true;
    runner_.Stop(options_.grace);
    grpc_->Shutdown(absl::ToChronoTime(absl::Now() + options_.grace));
  }

  absl::Status Listen(const Address& address, const std::optional<Address>& metrics_address) {
    if (metrics_address) {
      GK_ASSIGN_OR_RETURN(endpoint_,
                          MetricsEndpoint::Start(metrics_address->ToString(), metrics_,
                                                 [this] { return jobs_.ReadMetrics(); }));
      metrics_address_ = Address{metrics_address->host, endpoint_->port()}.ToString();
    }
    models_.Preload();
    GK_RETURN_IF_ERROR(ListenForCalls(address));
    runner_.Start();
    disk_.Post([this] { PollStore(); });
    return absl::OkStatus();
  }

  std::string address() const override { return address_.ToString(); }
  std::string metrics_address() const override { return metrics_address_; }

 private:
  absl::Status ListenForCalls(const Address& address) {
    static absl::once_flag once;
    absl::call_once(once, [] {
      grpc::EnableDefaultHealthCheckService(true);
      google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
      grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    });
    address_ = address;
    grpc::ServerBuilder builder;
    // Otherwise a second server could take the same port, and half of the calls.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddListeningPort(address.ToString(), grpc::InsecureServerCredentials(), &address_.port);
    builder.RegisterService(graph_service_.get());
    builder.RegisterService(store_service_.get());
    grpc_ = builder.BuildAndStart();
    if (grpc_ == nullptr) {
      return absl::UnavailableError(
          absl::StrCat("can't listen on ", address.ToString(),
                       ": the port is taken or not allowed; choose another with --listen"));
    }
    for (const char* service : {"graphkiln.v1.GraphService", "graphkiln.v1.StoreService"}) {
      grpc_->GetHealthCheckService()->SetServingStatus(service, true);
    }
    return absl::OkStatus();
  }

  void PollStore() {
    models_.RefreshAll();
    graphs_.RefreshAll();
    if (const absl::Status swept = store_.SweepStaging(); !swept.ok()) {
      LOG_EVERY_N_SEC(WARNING, 60) << swept;
    }
    disk_.Post([this] { PollStore(); }, kStorePollInterval);
  }

  const ServerOptions options_;
  const Store store_;
  Metrics metrics_;
  ModelRegistry models_{store_.models(), LoadModel, metrics_};
  GraphCache graphs_{store_};
  JobBoard jobs_{store_};
  Admission pool_calls_{options_.max_requests};
  Admission other_calls_{options_.max_requests};
  std::atomic<bool> stopping_ = false;
  Backend backend_{metrics_, store_, models_,     graphs_,      jobs_,    runner_,
                   pool_,    disk_,  pool_calls_, other_calls_, stopping_};

  // These have threads, each of which may use what stands above it.
  JobRunner runner_{store_, jobs_, models_, options_.program, ChooseJobLimits(options_)};
  Pool pool_{options_.workers > 0 ? options_.workers : UsableCpus(), metrics_};
  Executor disk_{kDiskThreads};
  std::unique_ptr<MetricsEndpoint> endpoint_;
  std::unique_ptr<grpc::Service> graph_service_ = NewGraphService(backend_);
  std::unique_ptr<grpc::Service> store_service_ = NewStoreService(backend_);
  std::unique_ptr<grpc::Server> grpc_;

  Address address_;
  std::string metrics_address_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  GK_ASSIGN_OR_RETURN(const Address address, ParseLoopbackAddress("--listen", options.listen));
  std::optional<Address> metrics_address;
  if (!options.metrics.empty()) {
    GK_ASSIGN_OR_RETURN(metrics_address, ParseLoopbackAddress("--metrics", options.metrics));
  }
  GK_ASSIGN_OR_RETURN(Store store, Store::Open(options.store));
  GK_RETURN_IF_ERROR(store.PublishBundledModels(options.bundled_models));
  auto server = std::make_unique<GrpcServer>(options, std::move(store));
  GK_RETURN_IF_ERROR(server->Listen(address, metrics_address));
  return server;
}

}  // namespace graphkiln
