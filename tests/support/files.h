#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace graphkiln {

// A new folder that is removed with this object.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }

  // Writes a file, and the folders above it, and returns its path.
  std::filesystem::path Write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string FileContents(const std::filesystem::path& path);

// A file of public data under $GRAPHKILN_DATA. Where there is none, skip with kNoData.
std::optional<std::filesystem::path> PublicData(std::string_view name);
inline constexpr std::string_view kNoData = "no public data: set GRAPHKILN_DATA";

}  // namespace graphkiln
