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
#include "server/metrics.h"
#include "server/store/aliases.h"
#include "server/store/model_cache.h"
#include "server/store/versioned_folder.h"

namespace graphkiln {

// Loads the store's models into a cache, and keeps the two in line. A name is MODEL or MODEL@ALIAS.
// With no alias, version 0 means the newest version that loads, so a bad one never displaces a good
// one. Thread-safe.
class ModelRegistry {
 public:
  using Loader = std::function<absl::StatusOr<std::unique_ptr<Model>>(std::string_view checkpoint)>;

  // What a model is taken to need, from the size of its checkpoint.
  static uint64_t BytesOfModel(uint64_t checkpoint_bytes);

  ModelRegistry(const VersionedFolder& folder, Loader loader, Metrics& metrics,
                uint64_t max_bytes = UINT64_MAX)
      : folder_(folder), loader_(std::move(loader)), metrics_(metrics), cache_(max_bytes) {}

  const ModelCache& cache() const { return cache_; }

  // Looks in the cache alone, and never blocks.
  std::optional<ModelHandle> Find(std::string_view name, uint32_t version);

  // The rest block on the disk.

  // However many callers ask at once, a version is loaded once.
  absl::StatusOr<ModelHandle> Load(std::string_view name, uint32_t version);

  // Loads the latest version of the few models that changed last.
  void Preload();

  // Brings the cache in line with the store, for one model or for all. A new latest version, or the
  // new target of an alias in use, is loaded while the old one goes on serving.
  void Refresh(std::string_view model);
  void RefreshAll();

 private:
  // A failed load is tried again once the version's files have changed.
  struct Failure {
    absl::Time files_changed;
    absl::Status status;
  };

  struct Entry {
    // Held from reading the store until the cache agrees with it.
    absl::Mutex loading;
    std::map<uint32_t, Failure> failures;  // Guarded by `loading`.
  };

  // These need the entry's `loading`. The first follows an alias, or with "" finds the latest.
  absl::StatusOr<ModelHandle> Follow(std::string_view model, std::string_view alias, Entry& entry);
  absl::StatusOr<ModelHandle> LoadLatest(std::string_view model, Entry& entry);
  absl::StatusOr<ModelHandle> LoadVersion(std::string_view model, uint32_t version, Entry& entry);

  absl::StatusOr<std::unique_ptr<Model>> ReadAndLoad(std::string_view model, uint32_t version);
  absl::Time LastChange(std::string_view model, uint32_t version) const;

  const VersionedFolder& folder_;
  const Aliases aliases_{folder_};
  const Loader loader_;
  Metrics& metrics_;
  ModelCache cache_;

  absl::Mutex mutex_;
  // Only for names that the store has had. They are never erased, so references stay valid.
  std::map<std::string, Entry, std::less<>> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graphkiln
