#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "models/graph/memory_budget.h"
#include "models/model.h"

namespace graphkiln {

// Keeps one version of a model alive, even if it is deleted or dropped from the cache.
struct ModelHandle {
  std::shared_ptr<const Model> model;
  uint32_t version = 0;
};

// The loaded models, within a budget of memory. A model counts against that until its last handle
// has gone. It knows nothing of the store. Thread-safe, and only Add blocks.
class ModelCache {
 public:
  // The version that each alias of a model leads to. The alias "" stands for the latest.
  using Pointers = std::map<std::string, uint32_t, std::less<>>;
  using Load = absl::FunctionRef<absl::StatusOr<std::unique_ptr<Model>>()>;

  static constexpr size_t kCapacity = 64;

  explicit ModelCache(uint64_t max_bytes)
      : budget_(std::make_shared<MemoryBudget>("--model-memory", max_bytes)) {}

  // With a version of 0, it follows `alias`.
  std::optional<ModelHandle> Find(std::string_view name, std::string_view alias, uint32_t version);

  // Unlike Find, this isn't a use, so polling the store keeps no model from being dropped.
  std::optional<ModelHandle> Peek(std::string_view name, uint32_t version) const;

  // Makes room for `bytes`, and only then calls `load`. Idle models go first, and of those the one
  // unused for longest. RESOURCE_EXHAUSTED if there could never be room, and UNAVAILABLE if calls
  // go on holding the models that were dropped.
  absl::StatusOr<ModelHandle> Add(std::string_view name, uint32_t version, uint64_t bytes,
                                  Load load);

  // A version of 0 forgets the alias.
  void Point(std::string_view name, std::string_view alias, uint32_t version);

  // Drops the name's other versions. Returns its pointers that led to a loaded model before that,
  // and forgets the rest.
  Pointers KeepOnly(std::string_view name, const std::vector<uint32_t>& versions);

  // Of the models that have a version loaded.
  std::vector<std::string> Names() const;
  size_t size() const;
  const MemoryBudget& budget() const { return *budget_; }

 private:
  struct Loaded {
    std::shared_ptr<const Model> model;
    uint64_t last_use;
  };

  struct Entry {
    std::map<uint32_t, Loaded> loaded;
    Pointers pointers;
  };

  absl::Status MakeRoom(MemoryLease& lease, uint64_t bytes);
  // False if the cache has no more than `keep` models.
  bool DropOne(size_t keep);

  const std::shared_ptr<MemoryBudget> budget_;
  mutable absl::Mutex mutex_;
  std::map<std::string, Entry, std::less<>> entries_ ABSL_GUARDED_BY(mutex_);
  uint64_t uses_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace graphkiln
