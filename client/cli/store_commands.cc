// The commands that manage a server's models and datasets.
#include <unistd.h>

#include <map>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "client/cli/commands.h"
#include "google/protobuf/text_format.h"

namespace graphkiln {
namespace {

constexpr absl::Duration kHealthTimeout = absl::Seconds(10);

// Deleting can't be undone, so a bare name is enough only where it has a single version.
absl::Status Delete(const Arguments& args, std::string_view kind, auto list, auto remove) {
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

std::string OnOneLine(const google::protobuf::Message& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  return printer.PrintToString(message, &text) ? text : "";
}

Table ModelTable(const v1::Model& model) {
  const v1::Manifest& manifest = model.manifest();
  Table table = {{"model", FormatVersion(model.name(), model.version())},
                 {"network", manifest.network()},
                 {"created", FormatTime(manifest.create_time())},
                 {"bytes", absl::StrCat(model.size_bytes())},
                 {"job", manifest.job_id()},
                 {"training", OnOneLine(manifest.training())},
                 {"options", OnOneLine(manifest.graphrnn().options())}};
  for (const auto& [name, value] : std::map(manifest.scores().begin(), manifest.scores().end())) {
    table.push_back({name, absl::StrCat(value)});
  }
  for (const Row& row : SummaryTable(manifest.data())) table.push_back({"data: " + row[0], row[1]});
  for (const std::string& note : manifest.notes()) table.push_back({"note", note});
  return table;
}

absl::Status PrintDataset(const Arguments& args, const v1::Dataset& dataset) {
  if (args.json) return Print(ToJson(dataset));
  Table table = SummaryTable(dataset.summary());
  table.insert(table.begin(), {{"dataset", FormatVersion(dataset.name(), dataset.version())},
                               {"created", FormatTime(dataset.create_time())},
                               {"bytes", absl::StrCat(dataset.size_bytes())}});
  return Print(FormatTable(table));
}

}  // namespace

absl::Status Health(const Arguments& args) {
  const absl::Status status =
      Connect(args).WithDeadline(absl::Now() + kHealthTimeout).CheckHealth();
  if (absl::IsDeadlineExceeded(status)) return InContext(status, "no answer from ", args.server);
  GK_RETURN_IF_ERROR(status);
  return Print(args.json ? "{\"status\":\"SERVING\"}\n" : "SERVING\n");
}

absl::Status ListModels(const Arguments& args) {
  GK_ASSIGN_OR_RETURN(const std::vector<v1::Model> models, Connect(args).ListModels());
  if (args.json) return Print(ToJson(models));
  Table table = {{"NAME", "VERSION", "NETWORK", "TRAINING GRAPHS", "BYTES", "CREATED"}};
  for (const v1::Model& model : models) {
    const v1::Manifest& manifest = model.manifest();
    table.push_back({model.name(), absl::StrCat(model.version()), manifest.network(),
                     absl::StrCat(manifest.data().graphs()), absl::StrCat(model.size_bytes()),
                     FormatTime(manifest.create_time())});
  }
  return Print(FormatTable(table));
}

absl::Status ShowModel(const Arguments& args) {
  GK_ASSIGN_OR_RETURN(const VersionedName name, ParseVersionedName("model", args.name));
  GK_ASSIGN_OR_RETURN(const v1::Model model, Connect(args).GetModel(name));
  return Print(args.json ? ToJson(model) : FormatTable(ModelTable(model)));
}

absl::Status DownloadModel(const Arguments& args) {
  GK_ASSIGN_OR_RETURN(const VersionedName name, ParseVersionedName("model", args.name));
  if (args.out.empty() && isatty(STDOUT_FILENO)) {
    return absl::InvalidArgumentError("a model isn't text; give --out " + name.name + ".pt");
  }
  GK_ASSIGN_OR_RETURN(const auto out,
                      OutputFile::Create(args.out.empty() ? kStandardOutput : args.out));
  const auto write = [&](std::string_view bytes) { return out->Write(bytes); };
  GK_ASSIGN_OR_RETURN(const uint32_t version, Connect(args).DownloadModel(name, write));
  GK_RETURN_IF_ERROR(out->Commit());
  Tell("downloaded " + FormatVersion(name.name, version));
  return absl::OkStatus();
}

absl::Status DeleteModel(const Arguments& args) {
  return Delete(args, "model", &Client::ListModels, &Client::DeleteModel);
}

absl::Status PutDataset(const Arguments& args) {
  GK_RETURN_IF_ERROR(ValidateName("dataset", args.name));
  GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs, LoadGraphsOrNetwork(args));
  GK_ASSIGN_OR_RETURN(const auto dataset, Connect(args).PutDataset(args.name, std::move(graphs)));
  return PrintDataset(args, dataset);
}

absl::Status ListDatasets(const Arguments& args) {
  GK_ASSIGN_OR_RETURN(const std::vector<v1::Dataset> datasets, Connect(args).ListDatasets());
  if (args.json) return Print(ToJson(datasets));
  Table table = {{"NAME", "VERSION", "GRAPHS", "NODES", "EDGES", "BYTES", "CREATED"}};
  for (const v1::Dataset& dataset : datasets) {
    const v1::DataSummary& summary = dataset.summary();
    table.push_back({dataset.name(), absl::StrCat(dataset.version()),
                     absl::StrCat(summary.graphs()), absl::StrCat(summary.nodes()),
                     absl::StrCat(summary.edges()), absl::StrCat(dataset.size_bytes()),
                     FormatTime(dataset.create_time())});
  }
  return Print(FormatTable(table));
}

absl::Status ShowDataset(const Arguments& args) {
  GK_ASSIGN_OR_RETURN(const VersionedName name, ParseVersionedName("dataset", args.name));
  GK_ASSIGN_OR_RETURN(const v1::Dataset dataset, Connect(args).GetDataset(name));
  return PrintDataset(args, dataset);
}

absl::Status DeleteDataset(const Arguments& args) {
  return Delete(args, "dataset", &Client::ListDatasets, &Client::DeleteDataset);
}

}  // namespace graphkiln
