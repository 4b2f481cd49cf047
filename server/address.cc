#include "server/address.h"

#include <arpa/inet.h>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"

namespace graphkiln {
namespace {

bool IsLoopback(const std::string& host) {
  in_addr ip{};
  return host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET);
}

}  // namespace

absl::StatusOr<Address> ParseLoopbackAddress(std::string_view flag, std::string_view text) {
  const size_t colon = text.rfind(':');
  Address address{.host = std::string(text.substr(0, colon))};
  if (colon == std::string_view::npos || !absl::SimpleAtoi(text.substr(colon + 1), &address.port) ||
      address.port < 0 || address.port > 65535) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s is \"%s\", but it must be HOST:PORT, with a port from 0 to 65535", flag, text));
  }
  if (address.host == "localhost") address.host = "127.0.0.1";
  if (IsLoopback(address.host)) return address;
  return absl::InvalidArgumentError(absl::StrFormat(
      "%s is \"%s\", but the server has no authentication, so it listens only on loopback; use "
      "127.0.0.1:%d, and reach it from other machines through an SSH tunnel",
      flag, text, address.port));
}

}  // namespace graphkiln
