#include "server/address.h"

#include <arpa/inet.h>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"

namespace graphkiln {
namespace {

bool IsIp(const std::string& host) {
  in6_addr ip{};
  if (host.starts_with('[') && host.ends_with(']')) {
    return inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &ip) == 1;
  }
  return inet_pton(AF_INET, host.c_str(), &ip) == 1;
}

}  // namespace

bool Address::IsLoopback() const { return host == "[::1]" || host.starts_with("127."); }

absl::StatusOr<Address> ParseAddress(std::string_view flag, std::string_view text) {
  const size_t colon = text.rfind(':');
  Address address{.host = std::string(text.substr(0, colon))};
  if (colon == std::string_view::npos || !absl::SimpleAtoi(text.substr(colon + 1), &address.port) ||
      address.port < 0 || address.port > 65535) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s is \"%s\", but it must be HOST:PORT, with a port from 0 to 65535", flag, text));
  }
  if (address.host == "localhost") address.host = "127.0.0.1";
  if (address.host.empty()) address.host = "0.0.0.0";
  if (IsIp(address.host)) return address;
  return absl::InvalidArgumentError(absl::StrFormat(
      "%s is \"%s\", but its host must be an IP address, such as 127.0.0.1, 0.0.0.0 or [::]", flag,
      text));
}

}  // namespace graphkiln
