#include "server/store/staging.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "models/graph/status_macros.h"
#include "server/system/entropy.h"

namespace graphkiln {

absl::StatusOr<Staging> Staging::Create(const fs::path& area) {
  // Keeps Sweep away from the new folder until that has its own lock.
  GK_ASSIGN_OR_RETURN(const FolderLock area_lock, FolderLock::Acquire(area));
  fs::path path = area / absl::StrCat(absl::Hex(DrawSeed()));
  if (mkdir(path.c_str(), 0777) != 0) return FileError("make the folder", path);
  GK_ASSIGN_OR_RETURN(FolderLock lock, FolderLock::Acquire(path));
  return Staging(std::move(path), std::move(lock));
}

absl::Status Staging::Sweep(const fs::path& area) {
  GK_ASSIGN_OR_RETURN(const FolderLock area_lock, FolderLock::Acquire(area));
  GK_ASSIGN_OR_RETURN(const std::vector<std::string> names, ListFolder(area));
  for (const std::string& name : names) {
    if (const auto lock = FolderLock::TryAcquire(area / name)) Discard(area / name);
  }
  return absl::OkStatus();
}

Staging::~Staging() {
  if (lock_) Discard(path_);
}

absl::Status Staging::MoveTo(const fs::path& target) {
  GK_RETURN_IF_ERROR(SyncFolder(path_));
  if (rename(path_.c_str(), target.c_str()) != 0) {
    if (errno == ENOTEMPTY) errno = EEXIST;
    return FileError("publish", target);
  }
  lock_.reset();
  return SyncFolder(target.parent_path());
}

}  // namespace graphkiln
