#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace graphkiln {

struct Address {
  // An IP address, in brackets if it is IPv6.
  std::string host;
  int port = 0;

  std::string ToString() const { return absl::StrCat(host, ":", port); }
};

// Reads HOST:PORT, and refuses a host that another machine could reach. `flag` names it in errors.
absl::StatusOr<Address> ParseLoopbackAddress(std::string_view flag, std::string_view text);

}  // namespace graphkiln
