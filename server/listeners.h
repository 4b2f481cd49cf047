#pragma once

#include <initializer_list>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "server/address.h"
#include "server/server.h"

namespace grpc {
class Server;
class ServerCredentials;
class Service;
}  // namespace grpc

namespace graphkiln {

// The server's gRPC ports: that of the API, and perhaps a plaintext one with health checks alone,
// for probes that can't speak TLS.
class Listeners {
 public:
  // Checks the addresses and the credentials, and opens nothing yet.
  static absl::StatusOr<std::unique_ptr<Listeners>> Create(const ServerOptions& options);
  ~Listeners();

  // The services must outlive the calls, which Close ends.
  absl::Status Open(std::initializer_list<grpc::Service*> services);
  bool open() const { return api_.server != nullptr; }

  // These two need the ports open. Calls are still taken after the first.
  void ReportNotServing();
  void Close(absl::Duration grace);

  // With the ports that were really bound. The second is empty if there is no such port.
  std::string address() const { return api_.address.ToString(); }
  std::string health_address() const { return health_ ? health_->address.ToString() : ""; }

 private:
  struct Port {
    Address address;
    std::shared_ptr<grpc::ServerCredentials> credentials;
    std::unique_ptr<grpc::Server> server;
  };

  explicit Listeners(const ServerOptions& options);

  absl::Status Open(Port& port, std::string_view flag,
                    std::initializer_list<grpc::Service*> services) const;

  const absl::Duration keepalive_;
  const absl::Duration max_connection_age_;
  Port api_;
  std::optional<Port> health_;
};

}  // namespace graphkiln
