// Who may call the server, and how a call is known in the log.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "models/graph/token.h"
#include "server/log.h"
#include "server/metrics.h"

namespace grpc {
class CallbackServerContext;
}

namespace graphkiln {

// Every call of Graphkiln's own services passes through. Health checks and reflection don't, so
// they need no credentials. Thread-safe.
class Gate {
 public:
  // `log` may be null.
  Gate(const Token& token, bool needs_certificate, Metrics& metrics, JsonLog* log);

  // The caller's x-request-id if that is sane, or else a new one. It goes back in the reply's
  // headers, so call this first.
  static std::string Identify(grpc::CallbackServerContext& context);

  // UNAUTHENTICATED unless the caller has shown all that the server asks for.
  absl::Status Authenticate(const grpc::CallbackServerContext& context) const;

  // Counts and logs the end of a call.
  void Record(const grpc::CallbackServerContext& context, std::string_view method,
              std::string_view request_id, const absl::Status& status,
              absl::Duration latency) const;

 private:
  // Tokens are compared by their SHA-256, so that the time taken tells nothing, not even a length.
  using Digest = std::array<unsigned char, 32>;
  static Digest DigestOf(std::string_view secret);

  std::optional<Digest> token_;
  bool needs_certificate_;
  Metrics& metrics_;
  JsonLog* log_;
};

}  // namespace graphkiln
