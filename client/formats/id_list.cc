#include "client/formats/id_list.h"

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

}  // namespace graphkiln
