#include "models/checkpoint/checkpoint.h"

#include "absl/strings/str_format.h"
#include "google/protobuf/json/json.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

constexpr const char* kManifestFile = "manifest.json";

}  // namespace

absl::StatusOr<std::string> WriteCheckpoint(CheckpointParts parts) {
  parts.manifest.set_format_version(kCheckpointFormat);
  GK_RETURN_IF_ERROR(google::protobuf::json::MessageToJsonString(
      parts.manifest, &parts.extra_files[kManifestFile], {.preserve_proto_field_names = true}));
  return WriteArchive(parts.source, parts.parameters, parts.extra_files, parts.tables);
}

absl::StatusOr<v1::Manifest> ReadManifest(std::string_view checkpoint) {
  const absl::StatusOr<std::string> json = ReadExtraFile(checkpoint, kManifestFile);
  if (!json.ok()) return absl::DataLossError(json.status().message());
  v1::Manifest manifest;
  const absl::Status parsed = google::protobuf::json::JsonStringToMessage(
      *json, &manifest, {.ignore_unknown_fields = true});
  if (!parsed.ok()) return absl::DataLossError(InContext(parsed, kManifestFile).message());
  if (manifest.format_version() == 0) {
    return absl::DataLossError(absl::StrCat(kManifestFile, " has no format_version"));
  }
  if (manifest.format_version() > kCheckpointFormat) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "the checkpoint has format %d, and this server reads formats up to %d; upgrade the server",
        manifest.format_version(), kCheckpointFormat));
  }
  return manifest;
}

}  // namespace graphkiln
