#include "client/cli/model_summary.h"

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "client/cli/arguments.h"
#include "google/protobuf/text_format.h"

namespace graphkiln {
namespace {

namespace pb = google::protobuf;

std::string OnOneLine(const pb::Message& message) {
  pb::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetUseShortRepeatedPrimitives(true);
  std::string text;
  return printer.PrintToString(message, &text) ? text : "";
}

// Null if the manifest couldn't be read.
const pb::FieldDescriptor* FamilyField(const v1::Manifest& manifest) {
  return v1::Manifest::descriptor()->FindFieldByNumber(manifest.family_case());
}

std::string FamilyOptions(const v1::Manifest& manifest) {
  const pb::FieldDescriptor* field = FamilyField(manifest);
  if (field == nullptr) return "";
  const pb::Message& family = v1::Manifest::GetReflection()->GetMessage(manifest, field);
  return OnOneLine(family.GetReflection()->GetMessage(
      family, family.GetDescriptor()->FindFieldByName("options")));
}

// The count, and the first few.
std::string Listed(std::span<const std::string> names) {
  constexpr size_t kShown = 12;
  return absl::StrCat(names.size(), ": ",
                      absl::StrJoin(names.first(std::min(names.size(), kShown)), ", "),
                      names.size() > kShown ? ", ..." : "");
}

std::string DescribeFeatures(const v1::FeatureSchema& schema) {
  if (schema.source() == v1::FEATURE_SOURCE_STRUCTURE) return "made from the nodes' degrees";
  if (schema.source() == v1::FEATURE_SOURCE_TABLE) return "looked up by id, in the model itself";
  std::vector<std::string> names;
  for (const v1::FeatureColumn& column : schema.columns()) {
    if (!column.name().empty()) names.push_back(column.name());
  }
  return names.empty() ? absl::StrCat(schema.width(), ", by position") : Listed(names);
}

void AddGnnRows(const v1::GnnManifest& gnn, Table& table) {
  table.push_back({"features", DescribeFeatures(gnn.features())});
  const Row labels(gnn.label_names().begin(), gnn.label_names().end());
  table.push_back({"labels", labels.empty() ? "none, so it can't classify" : Listed(labels)});
  if (gnn.multi_label()) table.push_back({"label threshold", absl::StrCat(gnn.threshold())});
}

}  // namespace

std::string KindOf(const v1::Manifest& manifest) {
  const pb::FieldDescriptor* field = FamilyField(manifest);
  const bool names_family = field == nullptr || manifest.network().starts_with(field->name());
  return names_family ? manifest.network() : std::string(field->name());
}

Table ScoreTable(const v1::Manifest& manifest) {
  Table table;
  for (const auto& [name, value] : std::map(manifest.scores().begin(), manifest.scores().end())) {
    table.push_back({name, absl::StrCat(value)});
  }
  return table;
}

Table ModelTable(const v1::Model& model) {
  const v1::Manifest& manifest = model.manifest();
  Table table = {{"model", FormatVersion(model.name(), model.version())},
                 {"network", KindOf(manifest)},
                 {"created", FormatTime(manifest.create_time())},
                 {"bytes", absl::StrCat(model.size_bytes())},
                 {"job", manifest.job_id()},
                 {"training", OnOneLine(manifest.training())},
                 {"options", FamilyOptions(manifest)}};
  if (const v1::GnnManifest* gnn = GnnOf(manifest)) AddGnnRows(*gnn, table);
  for (const Row& row : ScoreTable(manifest)) table.push_back(row);
  for (const Row& row : SummaryTable(manifest.data())) table.push_back({"data: " + row[0], row[1]});
  for (const std::string& note : manifest.notes()) table.push_back({"note", note});
  return table;
}

const v1::GnnManifest* GnnOf(const v1::Manifest& manifest) {
  if (manifest.has_graphsage()) return &manifest.graphsage();
  return manifest.has_gcn() ? &manifest.gcn() : nullptr;
}

}  // namespace graphkiln
