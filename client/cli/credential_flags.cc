#include "client/cli/credential_flags.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

absl::StatusOr<std::string> ReadPem(std::string_view flag, const std::string& path,
                                    std::string_view kind) {
  if (path.empty()) return "";
  GK_ASSIGN_OR_RETURN(std::string text, ReadCredentialFile(flag, path));
  if (absl::StrContains(text, absl::StrCat(kind, "-----"))) return text;
  return absl::InvalidArgumentError(absl::StrCat(flag, " ", path, " holds no ", kind, " in PEM"));
}

}  // namespace

absl::StatusOr<Credentials> ReadCredentials(const CredentialFlags& flags) {
  Credentials credentials;
  GK_ASSIGN_OR_RETURN(credentials.token, Token::Find(flags.token_file));
  if (flags.certificate.empty() != flags.key.empty()) {
    return absl::InvalidArgumentError("mutual TLS needs both --client-cert and --client-key");
  }
  if (!flags.tls && flags.ca.empty() && flags.key.empty() && flags.server_name.empty()) {
    return credentials;
  }
  Tls& tls = credentials.tls.emplace(Tls{.server_name = flags.server_name});
  GK_ASSIGN_OR_RETURN(tls.ca, ReadPem("--tls-ca", flags.ca, "CERTIFICATE"));
  GK_ASSIGN_OR_RETURN(tls.certificate, ReadPem("--client-cert", flags.certificate, "CERTIFICATE"));
  GK_ASSIGN_OR_RETURN(tls.key, ReadPem("--client-key", flags.key, "PRIVATE KEY"));
  return credentials;
}

}  // namespace graphkiln
