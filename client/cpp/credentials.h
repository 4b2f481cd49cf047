#pragma once

#include <optional>
#include <string>

#include "models/graph/token.h"

namespace graphkiln {

// Certificates and keys are PEM text, not paths.
struct Tls {
  // Who may sign the server's certificate. Default: the public authorities.
  std::string ca;
  // What the client shows for mutual TLS.
  std::string certificate;
  std::string key;
  // The name to expect in the server's certificate, if it isn't the address's host.
  std::string server_name;
};

// A token is sent with or without TLS.
struct Credentials {
  Token token;
  std::optional<Tls> tls;
};

}  // namespace graphkiln
