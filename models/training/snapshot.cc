#include "models/training/snapshot.h"

#include <string_view>
#include <vector>

#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

constexpr uint32_t kSnapshotFormat = 1;

// Moves the first bytes of `rest` to `into`. False if there are too few.
bool Consume(std::string_view& rest, std::span<char> into) {
  if (rest.size() < into.size()) return false;
  rest.remove_prefix(rest.copy(into.data(), into.size()));
  return true;
}

std::span<char> BytesOf(uint64_t& number) {
  return {reinterpret_cast<char*>(&number), sizeof(number)};
}

}  // namespace

absl::Status WriteSnapshot(v1::TrainingSnapshot state, Learner& learner, TrainingHost& host) {
  state.set_format_version(kSnapshotFormat);
  state.set_learner(learner.Save());
  const std::string message = state.SerializeAsString();
  uint64_t length = message.size();
  std::vector<std::string_view> pieces = {{BytesOf(length).data(), sizeof(length)}, message};
  for (const std::span<char> array : learner.arrays()) {
    pieces.emplace_back(array.data(), array.size());
  }
  return host.SaveSnapshot(pieces);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): so that it is freed before training.
absl::StatusOr<v1::TrainingSnapshot> StartFrom(std::string snapshot, Learner& learner) {
  v1::TrainingSnapshot state;
  if (snapshot.empty()) {
    GK_RETURN_IF_ERROR(learner.Start(""));
    return state;
  }
  std::string_view rest = snapshot;
  uint64_t length = 0;
  if (!Consume(rest, BytesOf(length)) || length > rest.size() ||
      !state.ParseFromString(rest.substr(0, length)) || state.format_version() != kSnapshotFormat) {
    return DamagedSnapshot();
  }
  rest.remove_prefix(length);
  GK_RETURN_IF_ERROR(learner.Start(state.learner()));
  state.clear_learner();
  for (const std::span<char> array : learner.arrays()) {
    if (!Consume(rest, array)) return DamagedSnapshot();
  }
  if (!rest.empty()) return DamagedSnapshot();
  return state;
}

absl::Status DamagedSnapshot() {
  return absl::DataLossError("the job's snapshot is damaged, or from a newer server");
}

}  // namespace graphkiln
