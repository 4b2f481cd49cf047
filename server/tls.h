#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace grpc {
class ServerCredentials;
}

namespace graphkiln {

// Paths of PEM files. With none, the server speaks plaintext.
struct TlsFiles {
  std::string certificate;
  std::string key;
  // For mutual TLS: who may sign a client's certificate.
  std::string client_ca;

  bool mutual() const { return !client_ca.empty(); }
};

// Fails, naming the flag, unless the files are sound and belong together. They are read again every
// few seconds, so a renewal needs no restart.
//
// Under mutual TLS the handshake refuses a bad certificate but lets in a client with none, which
// can then check health. Gate refuses its other calls.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> MakeServerCredentials(
    const TlsFiles& files);

}  // namespace graphkiln
