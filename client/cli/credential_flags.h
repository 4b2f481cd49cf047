#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "client/cpp/credentials.h"

namespace graphkiln {

// The global flags that say how to reach the server, and with what proof.
struct CredentialFlags {
  std::string token_file;
  bool tls = false;  // Any of those below implies it.
  std::string ca;
  std::string certificate;
  std::string key;
  std::string server_name;
};

absl::StatusOr<Credentials> ReadCredentials(const CredentialFlags& flags);

}  // namespace graphkiln
