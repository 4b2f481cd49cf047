#include "client/formats/id_list.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "client/formats/text_file.h"
#include "models/graph/status_macros.h"

namespace graphkiln {

absl::StatusOr<std::vector<std::string>> ReadIdList(const std::filesystem::path& path) {
  GK_ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  std::vector<std::string> ids =
      absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  if (ids.empty()) return Invalid("it has no ids");
  return ids;
}

std::filesystem::path IdsFileOf(std::filesystem::path npy) {
  return npy.replace_extension(".ids.txt");
}

absl::StatusOr<std::vector<std::string>> ReadIdsBeside(const std::string& matrix, size_t rows,
                                                       Notes& notes) {
  const std::string path = IdsFileOf(matrix);
  if (std::error_code ignored;
      !absl::EndsWithIgnoreCase(matrix, ".npy") || !std::filesystem::exists(path, ignored)) {
    return std::vector<std::string>();
  }
  absl::StatusOr<std::vector<std::string>> ids = ReadIdList(path);
  GK_RETURN_IF_ERROR(InContext(ids.status(), path));
  if (ids->size() != rows) {
    return Invalid("it has ", rows, " rows, but ", path, " has ", ids->size(),
                   " ids; mend that, or remove it if the rows belong to the ids 0 to ", rows - 1);
  }
  notes.push_back("its rows belong to the ids in " + path);
  return ids;
}

}  // namespace graphkiln
