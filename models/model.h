// What the server sees of a loaded checkpoint, whatever its family.
#pragma once

#include <utility>

#include "absl/status/status.h"
#include "graphkiln/v1/model.pb.h"

namespace graphkiln {

// Immutable and thread-safe. What a model can do is said by the interface that it derives from,
// such as Generator.
class Model {
 public:
  Model(v1::Manifest manifest, absl::Status probe)
      : manifest_(std::move(manifest)), probe_(std::move(probe)) {}
  virtual ~Model() = default;

  const v1::Manifest& manifest() const { return manifest_; }

  // An error if the fused kernels disagreed with the TorchScript, which then runs in their place.
  const absl::Status& probe() const { return probe_; }

 private:
  v1::Manifest manifest_;
  absl::Status probe_;
};

}  // namespace graphkiln
