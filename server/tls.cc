#include "server/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "absl/strings/str_format.h"
#include "grpcpp/security/server_credentials.h"
#include "models/graph/status_macros.h"
#include "models/graph/token.h"

namespace graphkiln {
namespace {

constexpr int kRereadSeconds = 5;

// gRPC would start with any files at all, and then fail every handshake.
absl::Status CheckFiles(const TlsFiles& files) {
  if (files.certificate.empty() || files.key.empty()) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> owner(SSL_CTX_new(TLS_server_method()),
                                                                SSL_CTX_free);
  SSL_CTX* trial = owner.get();
  // Otherwise OpenSSL would wait for a passphrase from the terminal.
  SSL_CTX_set_default_passwd_cb(trial, [](char*, int, int, void*) { return -1; });
  const auto check = [](bool loaded, std::string_view flag, const std::string& path,
                        std::string_view kind) -> absl::Status {
    ERR_clear_error();
    if (loaded) return absl::OkStatus();
    GK_RETURN_IF_ERROR(ReadCredentialFile(flag, path).status());
    return absl::InvalidArgumentError(absl::StrFormat("%s %s isn't %s", flag, path, kind));
  };
  GK_RETURN_IF_ERROR(check(SSL_CTX_use_certificate_chain_file(trial, files.certificate.c_str()),
                           "--tls-cert", files.certificate, "a certificate in PEM"));
  GK_RETURN_IF_ERROR(
      check(SSL_CTX_use_PrivateKey_file(trial, files.key.c_str(), SSL_FILETYPE_PEM) &&
                SSL_CTX_check_private_key(trial),
            "--tls-key", files.key, "the key of --tls-cert, in PEM and with no passphrase"));
  return check(
      !files.mutual() || SSL_CTX_load_verify_locations(trial, files.client_ca.c_str(), nullptr),
      "--tls-client-ca", files.client_ca, "a certificate in PEM");
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> MakeServerCredentials(
    const TlsFiles& files) {
  if (files.certificate.empty() && files.key.empty() && !files.mutual()) {
    return grpc::InsecureServerCredentials();
  }
  GK_RETURN_IF_ERROR(CheckFiles(files));
  grpc::experimental::TlsServerCredentialsOptions options(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          files.key, files.certificate, files.client_ca, kRereadSeconds));
  options.watch_identity_key_cert_pairs();
  if (files.mutual()) {
    options.watch_root_certs();
    options.set_cert_request_type(GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(options);
}

}  // namespace graphkiln
