#include "server/store/model_registry.h"

#include <sys/stat.h>

#include <algorithm>
#include <limits>
#include <ranges>
#include <vector>

#include "absl/log/log.h"
#include "models/graph/status_macros.h"
#include "server/store/records.h"

namespace graphkiln {
namespace {

absl::Time LastChange(const fs::path& file) {
  struct stat info{};
  stat(file.c_str(), &info);
  return absl::TimeFromTimespec(info.st_ctim);
}

}  // namespace

std::optional<ModelHandle> ModelRegistry::Find(std::string_view name, uint32_t version) {
  absl::MutexLock lock(mutex_);
  const auto named = entries_.find(name);
  if (named == entries_.end()) return std::nullopt;
  Entry& entry = named->second;
  const auto found = entry.cached.find(version == 0 ? entry.latest : version);
  if (found == entry.cached.end()) return std::nullopt;
  found->second.last_use = ++uses_;
  return ModelHandle{found->second.model, found->first};
}

absl::StatusOr<ModelHandle> ModelRegistry::Load(std::string_view name, uint32_t version) {
  GK_RETURN_IF_ERROR(folder_.Resolve(name, version).status());
  Entry* entry = nullptr;
  {
    absl::MutexLock lock(mutex_);
    entry = &entries_[std::string(name)];
  }
  absl::MutexLock loading(entry->loading);
  return version == 0 ? LoadLatest(name, *entry) : LoadVersion(name, version, *entry);
}

void ModelRegistry::Preload() {
  constexpr int kPreloaded = 4;
  const auto versions = folder_.List({}, std::numeric_limits<size_t>::max());
  if (!versions.ok()) return;
  std::map<std::string, absl::Time> changed;
  for (const auto& [name, version] : *versions) {
    changed[name] = LastChange(folder_.MainFileOf(name, version));
  }
  for (int i = 0; i < kPreloaded && !changed.empty(); ++i) {
    const auto newest = std::ranges::max_element(changed, {}, [](auto& at) { return at.second; });
    Load(newest->first, 0).IgnoreError();  // Logged, and reported to whoever asks for it.
    changed.erase(newest);
  }
}

void ModelRegistry::Refresh(std::string_view name) {
  Entry* entry = nullptr;
  {
    absl::MutexLock lock(mutex_);
    const auto named = entries_.find(name);
    if (named == entries_.end()) return;
    entry = &named->second;
  }
  absl::MutexLock loading(entry->loading);
  const absl::StatusOr<std::vector<uint32_t>> versions = folder_.Versions(name);
  if (!versions.ok()) {
    LOG_EVERY_N_SEC(WARNING, 60) << versions.status();
    return;
  }
  std::map<uint32_t, Cached> before;  // Deleted models are freed with this, outside `mutex_`.
  bool serves_latest = false;
  {
    absl::MutexLock lock(mutex_);
    serves_latest = entry->cached.contains(entry->latest);
    before.swap(entry->cached);
    for (const uint32_t version : *versions) entry->cached.insert(before.extract(version));
    if (!serves_latest) entry->latest = 0;
  }
  if (serves_latest) LoadLatest(name, *entry).IgnoreError();
}

void ModelRegistry::RefreshAll() {
  std::vector<std::string> names;
  {
    absl::MutexLock lock(mutex_);
    for (const auto& [name, entry] : entries_) {
      if (!entry.cached.empty()) names.push_back(name);
    }
  }
  for (const std::string& name : names) Refresh(name);
}

absl::StatusOr<ModelHandle> ModelRegistry::LoadLatest(std::string_view name, Entry& entry) {
  GK_ASSIGN_OR_RETURN(const std::vector<uint32_t> versions, folder_.Versions(name));
  absl::Status newest_error;
  for (const uint32_t version : std::views::reverse(versions)) {
    absl::StatusOr<ModelHandle> handle = LoadVersion(name, version, entry);
    if (handle.ok()) {
      absl::MutexLock lock(mutex_);
      entry.latest = version;
      return handle;
    }
    newest_error.Update(handle.status());
  }
  newest_error.Update(absl::NotFoundError(absl::StrCat("model \"", name, "\" has been deleted")));
  return newest_error;
}

absl::StatusOr<ModelHandle> ModelRegistry::LoadVersion(std::string_view name, uint32_t version,
                                                       Entry& entry) {
  {
    absl::MutexLock lock(mutex_);
    if (const auto found = entry.cached.find(version); found != entry.cached.end()) {
      return ModelHandle{found->second.model, version};
    }
  }
  const absl::Time changed = LastChange(folder_.MainFileOf(name, version));
  if (const auto failure = entry.failures.find(version);
      failure != entry.failures.end() && failure->second.file_changed == changed) {
    return failure->second.status;
  }

  absl::StatusOr<std::unique_ptr<Model>> model = ReadAndLoad(name, version);
  metrics_.CountModelLoad(model.ok());
  if (!model.ok()) {
    absl::Status status = InContext(model.status(), "can't load ", name, "@", version);
    LOG(ERROR) << status.message();
    // A lack of memory or of descriptors may pass.
    if (!absl::IsResourceExhausted(status)) entry.failures[version] = {changed, status};
    return status;
  }
  LOG(INFO) << "loaded " << name << "@" << version;
  if (const absl::Status& probe = (*model)->probe(); !probe.ok()) {
    metrics_.CountFailedProbe();
    LOG(WARNING) << name << "@" << version << " runs as TorchScript: " << probe.message();
  }
  ModelHandle handle{*std::move(model), version};
  Insert(handle, entry);
  return handle;
}

absl::StatusOr<std::unique_ptr<Model>> ModelRegistry::ReadAndLoad(std::string_view name,
                                                                  uint32_t version) {
  GK_ASSIGN_OR_RETURN(const auto contents, folder_.Read(name, version));
  absl::StatusOr<std::unique_ptr<Model>> model = loader_(contents.bytes);
  GK_RETURN_IF_ERROR(BlameStore(model.status()));
  return model;
}

void ModelRegistry::Insert(const ModelHandle& handle, Entry& entry) {
  std::map<uint32_t, Cached>::node_type dropped;  // Freed outside `mutex_`.
  absl::MutexLock lock(mutex_);
  entry.cached[handle.version] = {handle.model, ++uses_};

  std::map<uint64_t, std::pair<Entry*, uint32_t>> by_last_use;
  for (auto& [name, other] : entries_) {
    for (auto& [version, cached] : other.cached) by_last_use[cached.last_use] = {&other, version};
  }
  if (by_last_use.size() <= kCapacity) return;
  const auto [owner, version] = by_last_use.begin()->second;
  dropped = owner->cached.extract(version);
  if (owner->latest == version) owner->latest = 0;
}

}  // namespace graphkiln
