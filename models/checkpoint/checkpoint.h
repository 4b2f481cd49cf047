// A checkpoint is a TorchScript archive with a manifest among its extra files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "graphkiln/v1/model.pb.h"
#include "models/checkpoint/script_module.h"

namespace graphkiln {

inline constexpr uint32_t kCheckpointFormat = 1;

struct CheckpointParts {
  v1::Manifest manifest;
  std::string source;
  NamedArrays parameters;
  ExtraFiles extra_files;
  NamedViews tables;  // More parameters.
};

// Sets the manifest's format version.
absl::StatusOr<std::string> WriteCheckpoint(CheckpointParts parts);

// Runs none of the checkpoint's code. Refuses a format newer than this build's.
absl::StatusOr<v1::Manifest> ReadManifest(std::string_view checkpoint);

}  // namespace graphkiln
