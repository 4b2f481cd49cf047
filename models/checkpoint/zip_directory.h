// The checksums in a ZIP file, which a TorchScript archive is. LibTorch writes them, but neither
// checks them nor gives them out.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace graphkiln {

struct ZipEntry {
  std::string_view name;  // Points into the archive.
  bool compressed;
  uint32_t checksum;

  // An entry that was written with no checksum matches anything.
  bool Matches(std::string_view contents) const;
};

// DATA_LOSS if the archive's central directory is cut short or out of place.
absl::StatusOr<std::vector<ZipEntry>> ReadZipDirectory(std::string_view archive);

}  // namespace graphkiln
