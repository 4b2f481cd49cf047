#include "server/listeners.h"

#include "absl/base/call_once.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "models/graph/status_macros.h"
#include "rpc/health.pb.h"

namespace graphkiln {
namespace {

// Anyone may call reflection, which takes a thread for each stream.
constexpr int kMaxReflectionThreads = 64;
// Further calls on that connection wait in the client.
constexpr int kMaxStreamsOfConnection = 4096;
constexpr absl::Duration kShortestClientPing = absl::Seconds(5);

void SetDuration(grpc::ServerBuilder& builder, const char* argument, absl::Duration duration) {
  builder.AddChannelArgument(argument, static_cast<int>(absl::ToInt64Milliseconds(duration)));
}

}  // namespace

Listeners::Listeners(const ServerOptions& options)
    : keepalive_(options.keepalive), max_connection_age_(options.max_connection_age) {}

Listeners::~Listeners() = default;

absl::StatusOr<std::unique_ptr<Listeners>> Listeners::Create(const ServerOptions& options) {
  std::unique_ptr<Listeners> listeners(new Listeners(options));
  Port& api = listeners->api_;
  GK_ASSIGN_OR_RETURN(api.address, ParseAddress("--listen", options.listen));
  if (!api.address.IsLoopback() && options.token.empty() && !options.tls.mutual()) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "--listen is \"%s\", but with no token or mutual TLS the server listens only on loopback; "
        "set GRAPHKILN_TOKEN, or give --token-file or --tls-client-ca",
        options.listen));
  }
  GK_ASSIGN_OR_RETURN(api.credentials, MakeServerCredentials(options.tls));
  if (!options.health.empty()) {
    GK_ASSIGN_OR_RETURN(const Address address, ParseAddress("--health", options.health));
    listeners->health_ = Port{address, grpc::InsecureServerCredentials()};
  }
  return listeners;
}

absl::Status Listeners::Open(std::initializer_list<grpc::Service*> services) {
  static absl::once_flag once;
  absl::call_once(once, [] {
    grpc::EnableDefaultHealthCheckService(true);
    google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  });
  GK_RETURN_IF_ERROR(Open(api_, "--listen", services));
  return health_ ? Open(*health_, "--health", {}) : absl::OkStatus();
}

absl::Status Listeners::Open(Port& port, std::string_view flag,
                             std::initializer_list<grpc::Service*> services) const {
  grpc::ServerBuilder builder;
  // Otherwise a second server could take the same port, and half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kMaxStreamsOfConnection);
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxReflectionThreads));

  SetDuration(builder, GRPC_ARG_KEEPALIVE_TIME_MS, keepalive_);
  SetDuration(builder, GRPC_ARG_KEEPALIVE_TIMEOUT_MS, keepalive_);
  // The one that gRPC really applies to an unanswered ping. Its headers don't name it.
  SetDuration(builder, "grpc.http2.ping_timeout_ms", keepalive_);
  SetDuration(builder, GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, kShortestClientPing);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  if (max_connection_age_ > absl::ZeroDuration()) {
    SetDuration(builder, GRPC_ARG_MAX_CONNECTION_AGE_MS, max_connection_age_);
  }

  const std::string wanted = port.address.ToString();
  builder.AddListeningPort(wanted, port.credentials, &port.address.port);
  for (grpc::Service* service : services) builder.RegisterService(service);
  port.server = builder.BuildAndStart();
  if (port.server == nullptr) {
    return absl::UnavailableError(absl::StrFormat(
        "can't listen on %s: the port is taken or not allowed; choose another with %s", wanted,
        flag));
  }
  for (const char* service : {"graphkiln.v1.GraphService", "graphkiln.v1.StoreService"}) {
    port.server->GetHealthCheckService()->SetServingStatus(service, true);
  }
  return absl::OkStatus();
}

void Listeners::ReportNotServing() {
  api_.server->GetHealthCheckService()->Shutdown();
  if (health_ && health_->server) health_->server->GetHealthCheckService()->Shutdown();
}

void Listeners::Close(absl::Duration grace) {
  api_.server->Shutdown(absl::ToChronoTime(absl::Now() + grace));
  if (health_ && health_->server) health_->server->Shutdown(absl::ToChronoTime(absl::Now()));
}

}  // namespace graphkiln
