#include "server/store/model_cache.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

// How long calls get to finish with the dropped models, before a load gives up.
constexpr absl::Duration kPatience = absl::Seconds(2);
constexpr absl::Duration kRetryInterval = absl::Milliseconds(2);

struct LeasedModel {
  explicit LeasedModel(std::shared_ptr<MemoryBudget> budget) : lease(std::move(budget)) {}

  MemoryLease lease;
  std::unique_ptr<Model> model;
};

}  // namespace

std::optional<ModelHandle> ModelCache::Find(std::string_view name, std::string_view alias,
                                            uint32_t version) {
  absl::MutexLock lock(mutex_);
  const auto named = entries_.find(name);
  if (named == entries_.end()) return std::nullopt;
  auto& [loaded, pointers] = named->second;
  if (const auto pointer = pointers.find(alias); version == 0 && pointer != pointers.end()) {
    version = pointer->second;
  }
  const auto found = loaded.find(version);
  if (found == loaded.end()) return std::nullopt;
  found->second.last_use = ++uses_;
  return ModelHandle{found->second.model, version};
}

std::optional<ModelHandle> ModelCache::Peek(std::string_view name, uint32_t version) const {
  absl::MutexLock lock(mutex_);
  const auto named = entries_.find(name);
  if (named == entries_.end() || !named->second.loaded.contains(version)) return std::nullopt;
  return ModelHandle{named->second.loaded.at(version).model, version};
}

absl::StatusOr<ModelHandle> ModelCache::Add(std::string_view name, uint32_t version, uint64_t bytes,
                                            Load load) {
  const auto leased = std::make_shared<LeasedModel>(budget_);
  GK_RETURN_IF_ERROR(MakeRoom(leased->lease, bytes));
  GK_ASSIGN_OR_RETURN(leased->model, load());
  ModelHandle handle{{leased, leased->model.get()}, version};
  {
    absl::MutexLock lock(mutex_);
    entries_[std::string(name)].loaded[version] = {handle.model, ++uses_};
  }
  DropOne(kCapacity);
  return handle;
}

void ModelCache::Point(std::string_view name, std::string_view alias, uint32_t version) {
  absl::MutexLock lock(mutex_);
  entries_[std::string(name)].pointers[std::string(alias)] = version;
}

ModelCache::Pointers ModelCache::KeepOnly(std::string_view name,
                                          const std::vector<uint32_t>& versions) {
  std::map<uint32_t, Loaded> before;  // Dropped models are freed with this, outside `mutex_`.
  absl::MutexLock lock(mutex_);
  Entry& entry = entries_[std::string(name)];
  before.swap(entry.loaded);
  std::erase_if(entry.pointers, [&](const auto& to) { return !before.contains(to.second); });
  for (const uint32_t version : versions) entry.loaded.insert(before.extract(version));
  return entry.pointers;
}

std::vector<std::string> ModelCache::Names() const {
  std::vector<std::string> names;
  absl::MutexLock lock(mutex_);
  for (const auto& [name, entry] : entries_) {
    if (!entry.loaded.empty()) names.push_back(name);
  }
  return names;
}

size_t ModelCache::size() const {
  size_t size = 0;
  absl::MutexLock lock(mutex_);
  for (const auto& [name, entry] : entries_) size += entry.loaded.size();
  return size;
}

absl::Status ModelCache::MakeRoom(MemoryLease& lease, uint64_t bytes) {
  const absl::Time deadline = absl::Now() + kPatience;
  while (true) {
    absl::Status status = lease.Resize(bytes, "it");
    if (!absl::IsUnavailable(status)) return status;
    if (DropOne(0)) continue;
    if (absl::Now() >= deadline) return status;
    absl::SleepFor(kRetryInterval);
  }
}

bool ModelCache::DropOne(size_t keep) {
  std::map<uint32_t, Loaded>::node_type dropped;  // Freed outside `mutex_`.
  absl::MutexLock lock(mutex_);
  std::map<std::pair<bool, uint64_t>, std::pair<Entry*, uint32_t>> by_worth;
  for (auto& [name, entry] : entries_) {
    for (const auto& [version, loaded] : entry.loaded) {
      by_worth[{loaded.model.use_count() > 1, loaded.last_use}] = {&entry, version};
    }
  }
  if (by_worth.size() <= keep) return false;
  const auto [entry, version] = by_worth.begin()->second;
  dropped = entry->loaded.extract(version);
  std::erase_if(entry->pointers, [&](const auto& to) { return to.second == dropped.key(); });
  return true;
}

}  // namespace graphkiln
