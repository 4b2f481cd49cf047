#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/store/versioned_folder.h"

namespace graphkiln {

// The movable names of models' versions. A model's are in one file, which is replaced whole under
// the lock on its folder. Any number of threads and processes may share them, and every call blocks
// on the disk.
class Aliases {
 public:
  using Versions = std::map<std::string, uint32_t, std::less<>>;

  static constexpr size_t kMaxOfModel = 1000;

  explicit Aliases(const VersionedFolder& models) : models_(models) {}

  absl::StatusOr<Versions> Of(std::string_view model) const;

  // `name` is MODEL or MODEL@ALIAS. The alias is followed only if `version` is 0.
  absl::StatusOr<VersionedName> Resolve(std::string_view name, uint32_t version) const;
  // The checkpoint that Resolve leads to.
  absl::StatusOr<VersionedFolder::Contents> Read(std::string_view name, uint32_t version) const;

  // Each returns where the alias pointed before, which for a new one is 0.
  absl::StatusOr<uint32_t> Set(std::string_view model, std::string_view alias,
                               uint32_t version) const;
  absl::StatusOr<uint32_t> Remove(std::string_view model, std::string_view alias) const;

  // Deletes versions of a model. Unless `with_aliases`, it deletes none if one has an alias.
  absl::Status DeleteVersions(std::string_view model, const std::vector<uint32_t>& versions,
                              bool with_aliases) const;

 private:
  fs::path FileOf(std::string_view model) const;
  absl::Status Write(std::string_view model, const Versions& aliases) const;

  const VersionedFolder& models_;
};

}  // namespace graphkiln
