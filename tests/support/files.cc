#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "absl/log/check.h"

namespace graphkiln {

TempFolder::TempFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "graphkiln-test-XXXXXX";
  PCHECK(mkdtemp(pattern.data()) != nullptr);
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::Write(std::string_view name, std::string_view bytes) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  CHECK(std::ofstream(file, std::ios::binary) << bytes) << file;
  return file;
}

std::string FileContents(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  CHECK(file) << path;
  return {std::istreambuf_iterator<char>(file), {}};
}

std::optional<std::filesystem::path> PublicData(std::string_view name) {
  const char* folder = std::getenv("GRAPHKILN_DATA");  // NOLINT(concurrency-mt-unsafe)
  std::filesystem::path file = std::filesystem::path(folder ? folder : "../shared/data") / name;
  if (!std::filesystem::exists(file)) return std::nullopt;
  return file;
}

}  // namespace graphkiln
