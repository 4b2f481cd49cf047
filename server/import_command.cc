#include "server/import_command.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "graphkiln/v1/weights.pb.h"
#include "models/families.h"
#include "models/graph/names.h"
#include "models/graph/status_macros.h"
#include "server/store/store.h"
#include "server/system/file.h"

namespace graphkiln {
namespace {

absl::StatusOr<Array<float>> ToArray(const v1::NamedArray& array) {
  double size = 1;  // An integer could overflow.
  for (const uint32_t extent : array.shape()) size *= extent;
  if (array.shape().empty() || size == 0 || size != array.values_size()) {
    return absl::InvalidArgumentError(absl::StrFormat("its shape is [%s], and it has %d values",
                                                      absl::StrJoin(array.shape(), ", "),
                                                      array.values_size()));
  }
  if (!std::ranges::all_of(array.values(), [](float value) { return std::isfinite(value); })) {
    return absl::InvalidArgumentError("it has a value that isn't finite; did training diverge?");
  }
  return Array<float>{{array.shape().begin(), array.shape().end()},
                      {array.values().begin(), array.values().end()}};
}

absl::StatusOr<std::string> Build(std::string_view bytes) {
  v1::ModelWeights weights;
  if (!weights.ParseFromString(bytes) || weights.arrays().empty()) {
    return absl::InvalidArgumentError(
        "this is no whole file of weights; write one with graphkiln.weights.save in Python");
  }
  NamedArrays arrays;
  for (const v1::NamedArray& named : weights.arrays()) {
    const std::string context = absl::StrCat("the array ", absl::CHexEscape(named.name()));
    absl::StatusOr<Array<float>> array = ToArray(named);
    GK_RETURN_IF_ERROR(InContext(array.status(), context));
    if (!arrays.emplace(named.name(), *std::move(array)).second) {
      return absl::InvalidArgumentError(context + " comes twice");
    }
  }
  v1::Manifest& manifest = *weights.mutable_manifest();
  manifest.clear_network();
  manifest.clear_job_id();
  manifest.mutable_create_time()->set_seconds(absl::ToUnixSeconds(absl::Now()));
  GK_ASSIGN_OR_RETURN(std::string checkpoint,
                      BuildCheckpoint(std::move(manifest), std::move(arrays)));
  GK_RETURN_IF_ERROR(LoadModel(checkpoint).status());
  return checkpoint;
}

}  // namespace

absl::StatusOr<uint32_t> ImportModel(const fs::path& store, std::string_view name,
                                     const fs::path& file) {
  GK_RETURN_IF_ERROR(ValidateName("NAME", name));
  std::error_code unknown;
  if (fs::file_size(file, unknown) > std::numeric_limits<int>::max() && !unknown) {
    return absl::InvalidArgumentError(file.string() + " is larger than the limit of 2 GiB");
  }
  GK_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  const absl::StatusOr<std::string> checkpoint = Build(bytes);
  GK_RETURN_IF_ERROR(InContext(checkpoint.status(), file.string()));
  GK_ASSIGN_OR_RETURN(const Store opened, Store::Open(store));
  return opened.PublishModel(name, *checkpoint);
}

}  // namespace graphkiln
