#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "models/model.h"
#include "server/metrics.h"
#include "server/store/versioned_folder.h"

namespace graphkiln {

// Keeps one version of a model alive, even if it is deleted or dropped from the cache.
struct ModelHandle {
  std::shared_ptr<const Model> model;
  uint32_t version = 0;
};

// The cache of loaded models. Version 0 means the newest version that loads, so a bad one never
// displaces a good one. Thread-safe.
class ModelRegistry {
 public:
  using Loader = std::function<absl::StatusOr<std::unique_ptr<Model>>(std::string_view checkpoint)>;

  // Past this many, the model that has gone unused for longest is dropped.
  static constexpr size_t kCapacity = 64;

  ModelRegistry(const VersionedFolder& folder, Loader loader, Metrics& metrics)
      : folder_(folder), loader_(std::move(loader)), metrics_(metrics) {}

  // Looks in the cache alone, and never blocks.
  std::optional<ModelHandle> Find(std::string_view name, uint32_t version);

  // The rest block on the disk.

  // However many callers ask at once, a version is loaded once.
  absl::StatusOr<ModelHandle> Load(std::string_view name, uint32_t version);

  // Loads the latest version of the few models that changed last.
  void Preload();

  // Brings the cache in line with the store, for one name or for all. A new latest version is
  // loaded while the old one goes on serving.
  void Refresh(std::string_view name);
  void RefreshAll();

 private:
  struct Cached {
    std::shared_ptr<const Model> model;
    uint64_t last_use;
  };

  // A failed load is tried again once the file has changed.
  struct Failure {
    absl::Time file_changed;
    absl::Status status;
  };

  struct Entry {
    // Held from reading the store until the cache agrees with it. Taken before `mutex_`.
    absl::Mutex loading;
    std::map<uint32_t, Failure> failures;  // Guarded by `loading`.
    std::map<uint32_t, Cached> cached;     // Guarded by `mutex_`.
    uint32_t latest = 0;                   // Guarded by `mutex_`; 0 if not known.
  };

  // These two need the entry's `loading`.
  absl::StatusOr<ModelHandle> LoadLatest(std::string_view name, Entry& entry);
  absl::StatusOr<ModelHandle> LoadVersion(std::string_view name, uint32_t version, Entry& entry);

  absl::StatusOr<std::unique_ptr<Model>> ReadAndLoad(std::string_view name, uint32_t version);
  void Insert(const ModelHandle& handle, Entry& entry);

  const VersionedFolder& folder_;
  const Loader loader_;
  Metrics& metrics_;

  absl::Mutex mutex_;
  // Only for names that the store has had. They are never erased, so references stay valid.
  std::map<std::string, Entry, std::less<>> entries_ ABSL_GUARDED_BY(mutex_);
  uint64_t uses_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace graphkiln
