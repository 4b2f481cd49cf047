// The commands that manage the aliases of models' versions.
#include "absl/strings/str_format.h"
#include "client/cli/arguments.h"
#include "client/cli/commands.h"

namespace graphkiln {
namespace {

struct SetArguments : Arguments {
  std::string alias;
};

absl::Status SetAlias(const SetArguments& args) {
  GK_ASSIGN_OR_RETURN(const VersionedName model, ParseModelName("model", args.name));
  GK_ASSIGN_OR_RETURN(const auto response, Connect(args).SetAlias(model, args.alias));
  if (args.json) return Print(ToJson(response));
  const v1::Alias& alias = response.alias();
  const uint32_t previous = response.previous_version();
  return Print(absl::StrFormat("%s@%s is version %d%s\n", alias.model(), alias.name(),
                               alias.version(),
                               previous == 0 ? "" : absl::StrCat("; it was ", previous)));
}

absl::Status ListAliases(const Arguments& args) {
  GK_ASSIGN_OR_RETURN(const std::vector<v1::Alias> aliases, Connect(args).ListAliases());
  if (args.json) return Print(ToJson(aliases));
  Table table = {{"MODEL", "ALIAS", "VERSION"}};
  for (const v1::Alias& alias : aliases) {
    table.push_back({alias.model(), alias.name(), absl::StrCat(alias.version())});
  }
  return Print(FormatTable(table));
}

absl::Status DeleteAlias(const Arguments& args) {
  const auto [model, name] = SplitAlias(args.name);
  if (name.empty()) return absl::InvalidArgumentError("give the alias to delete as MODEL@ALIAS");
  GK_ASSIGN_OR_RETURN(const v1::Alias alias, Connect(args).DeleteAlias(model, name));
  if (args.json) return Print(ToJson(alias));
  return Print(absl::StrFormat("deleted %s, which was version %d\n", args.name, alias.version()));
}

}  // namespace

void AddAliasCommands(Command root) {
  const Command aliases = root.Add("aliases", "Set, list or delete movable names for versions");
  const Command set = aliases.Add("set", "Point an alias at a version, to roll forward or back");
  SetArguments& args = set.Runs(SetAlias);
  AddName(set, "MODEL", args);
  set.Text("ALIAS", "", args.alias, "Such as stable, to be used as NAME@stable").Required();
  aliases.Add("list", "List every model's aliases").Runs(ListAliases);
  const Command remove = aliases.Add("delete", "Delete an alias, but not its version");
  AddName(remove, "NAME@ALIAS", remove.Runs(DeleteAlias));
}

}  // namespace graphkiln
