#include "models/checkpoint/zip_directory.h"

#include <zlib.h>

#include <algorithm>

namespace graphkiln {
namespace {

// The signatures and offsets are those of PKWARE's APPNOTE, section 4.3.
constexpr std::string_view kEntry = "PK\1\2";
constexpr std::string_view kEnd = "PK\5\6";
constexpr std::string_view kEnd64 = "PK\6\6";
constexpr size_t kEntryBytes = 46;

std::string_view From(std::string_view bytes, size_t offset) {
  return bytes.substr(std::min(offset, bytes.size()));
}

// Little-endian. What lies past the end reads as 0.
template <typename Number>
Number NumberAt(std::string_view bytes, size_t offset) {
  Number number = 0;
  From(bytes, offset).copy(reinterpret_cast<char*>(&number), sizeof(number));
  return number;
}

}  // namespace

bool ZipEntry::Matches(std::string_view contents) const {
  return checksum == 0 ||
         checksum == crc32_z(0, reinterpret_cast<const Bytef*>(contents.data()), contents.size());
}

absl::StatusOr<std::vector<ZipEntry>> ReadZipDirectory(std::string_view archive) {
  const size_t end = archive.rfind(kEnd);
  uint64_t start = NumberAt<uint32_t>(From(archive, end), 16);
  if (start == UINT32_MAX)
    start = NumberAt<uint64_t>(From(archive, archive.rfind(kEnd64, end)), 48);

  std::vector<ZipEntry> entries;
  std::string_view rest = From(archive, start);
  while (rest.starts_with(kEntry)) {
    const size_t name_bytes = NumberAt<uint16_t>(rest, 28);
    entries.push_back({.name = From(rest, kEntryBytes).substr(0, name_bytes),
                       .compressed = NumberAt<uint16_t>(rest, 10) != 0,
                       .checksum = NumberAt<uint32_t>(rest, 16)});
    rest = From(rest, kEntryBytes + name_bytes + NumberAt<uint16_t>(rest, 30) +
                          NumberAt<uint16_t>(rest, 32));
  }
  if (rest.starts_with(kEnd) || rest.starts_with(kEnd64)) return entries;
  return absl::DataLossError("not a whole TorchScript archive: its directory is damaged");
}

}  // namespace graphkiln
