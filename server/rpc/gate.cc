#include "server/rpc/gate.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "grpc/grpc_security_constants.h"
#include "grpcpp/server_context.h"
#include "server/system/entropy.h"

namespace graphkiln {
namespace {

constexpr const char* kRequestIdHeader = "x-request-id";
constexpr size_t kMaxRequestIdBytes = 128;

std::string_view Header(const grpc::CallbackServerContext& context, const char* name) {
  const auto found = context.client_metadata().find(name);
  if (found == context.client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

bool IsSaneId(std::string_view id) {
  return !id.empty() && id.size() <= kMaxRequestIdBytes && std::ranges::all_of(id, [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("-_.:/+=", c);
  });
}

// The handshake has already refused any certificate that the authority didn't sign.
bool ShowedCertificate(const grpc::CallbackServerContext& context) {
  const auto peer = context.auth_context();
  return peer != nullptr && !peer->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME).empty();
}

absl::LogSeverity LevelOf(const absl::Status& status) {
  if (status.ok() || absl::IsCancelled(status)) return absl::LogSeverity::kInfo;
  const bool ours = absl::IsInternal(status) || absl::IsDataLoss(status) || absl::IsUnknown(status);
  return ours ? absl::LogSeverity::kError : absl::LogSeverity::kWarning;
}

}  // namespace

Gate::Gate(const Token& token, bool needs_certificate, Metrics& metrics, JsonLog* log)
    : needs_certificate_(needs_certificate), metrics_(metrics), log_(log) {
  if (!token.empty()) token_ = DigestOf(token.secret());
}

std::string Gate::Identify(grpc::CallbackServerContext& context) {
  const std::string_view given = Header(context, kRequestIdHeader);
  std::string id =
      IsSaneId(given) ? std::string(given) : absl::StrCat(absl::Hex(DrawSeed(), absl::kZeroPad14));
  context.AddInitialMetadata(kRequestIdHeader, id);
  return id;
}

absl::Status Gate::Authenticate(const grpc::CallbackServerContext& context) const {
  if (needs_certificate_ && !ShowedCertificate(context)) {
    return absl::UnauthenticatedError(
        "the server needs a client certificate; give --client-cert and --client-key");
  }
  if (!token_) return absl::OkStatus();
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view header = Header(context, "authorization");
  if (!absl::StartsWithIgnoreCase(header, kScheme)) {
    return absl::UnauthenticatedError(
        "the server needs a token; set GRAPHKILN_TOKEN, or send the header "
        "\"authorization: Bearer TOKEN\"");
  }
  const Digest shown = DigestOf(absl::StripAsciiWhitespace(header.substr(kScheme.size())));
  if (CRYPTO_memcmp(shown.data(), token_->data(), shown.size()) == 0) return absl::OkStatus();
  return absl::UnauthenticatedError("the token isn't this server's; check GRAPHKILN_TOKEN");
}

void Gate::Record(const grpc::CallbackServerContext& context, std::string_view method,
                  std::string_view request_id, const absl::Status& status,
                  absl::Duration latency) const {
  metrics_.CountRequest(method, status.code(), latency);
  const absl::LogSeverity level = LevelOf(status);
  if (log_ == nullptr || !log_->Wants(level)) return;
  log_->Add(level, "call",
            {{"request_id", request_id},
             {"method", method},
             {"code", absl::StatusCodeToString(status.code())},
             {"seconds", absl::ToDoubleSeconds(latency)},
             {"peer", context.peer()},
             {"error", status.message()}});
}

Gate::Digest Gate::DigestOf(std::string_view secret) {
  Digest digest{};
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), digest.data());
  return digest;
}

}  // namespace graphkiln
