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

  bool IsLoopback() const;
  std::string ToString() const { return absl::StrCat(host, ":", port); }
};

// Reads HOST:PORT, where no host means every interface. `flag` names it in errors.
absl::StatusOr<Address> ParseAddress(std::string_view flag, std::string_view text);

}  // namespace graphkiln
