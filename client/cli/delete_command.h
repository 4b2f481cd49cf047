// `delete`, which models and datasets share.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_format.h"
#include "client/cli/arguments.h"

namespace graphkiln {

struct DeleteArguments : Arguments {
  bool all_versions = false;
};

inline void AddDeleteCommand(Command parent, const std::string& what,
                             absl::Status (*run)(const DeleteArguments&)) {
  const Command command = parent.Add("delete", "Delete a version");
  DeleteArguments& args = command.Runs(run);
  command.Text(what, "", args.name, "NAME or NAME@VERSION").Required();
  command.Switch("--all-versions", args.all_versions, "Delete every version");
}

// Deleting can't be undone, so a bare name is enough only where it has a single version.
absl::Status Delete(const DeleteArguments& args, std::string_view kind, auto list, auto remove) {
  GK_ASSIGN_OR_RETURN(VersionedName target, ParseVersionedName(kind, args.name));
  if (target.version != 0 && args.all_versions) {
    return absl::InvalidArgumentError("give either NAME@VERSION or --all-versions");
  }
  const Client client = Connect(args);
  if (target.version == 0 && !args.all_versions) {
    GK_ASSIGN_OR_RETURN(auto items, (client.*list)());
    std::erase_if(items, [&](const auto& item) { return item.name() != target.name; });
    if (items.size() > 1) {
      return absl::FailedPreconditionError(absl::StrFormat(
          "%s %s has %d versions; name one, as in %s, or give --all-versions", kind, target.name,
          items.size(), FormatVersion(target.name, items.back().version())));
    }
    if (!items.empty()) target.version = items.front().version();
  }
  const auto version = target.version == 0 ? std::nullopt : std::optional(target.version);
  GK_ASSIGN_OR_RETURN(const Client::Versions deleted, (client.*remove)(target.name, version));
  if (args.json) return Print("{\"versions\":[" + absl::StrJoin(deleted, ",") + "]}\n");
  std::string text;
  for (const uint32_t number : deleted)
    text += "deleted " + FormatVersion(target.name, number) + "\n";
  return Print(text);
}

}  // namespace graphkiln
