#include "client/formats/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <ranges>
#include <set>

#include "absl/base/no_destructor.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

namespace fs = std::filesystem;

struct Drafts {
  absl::Mutex mutex;
  std::set<fs::path> paths ABSL_GUARDED_BY(mutex);
  bool abandoned ABSL_GUARDED_BY(mutex) = false;
};

Drafts& OpenDrafts() {
  static absl::NoDestructor<Drafts> drafts;
  return *drafts;
}

absl::Status LastErrorOn(const fs::path& path) {
  const int error = errno;
  return absl::ErrnoToStatus(error, absl::StrCat("can't write ", path.string()));
}

// The path with its links followed.
fs::path TargetOf(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);
  return error ? path : target;
}

// Has `make` create a hidden file or folder beside `target`, and keeps track of it.
absl::StatusOr<fs::path> StartDraft(const fs::path& target,
                                    absl::FunctionRef<absl::Status(const char*)> make) {
  fs::path draft =
      target.parent_path() / absl::StrCat(".graphkiln-", getpid(), "-", std::random_device()());
  Drafts& drafts = OpenDrafts();
  const absl::MutexLock lock(drafts.mutex);
  if (drafts.abandoned) return absl::CancelledError("interrupted");
  GK_RETURN_IF_ERROR(make(draft.c_str()));
  drafts.paths.insert(draft);
  return draft;
}

// Removes whatever is left of a draft.
void EndDraft(const fs::path& draft) {
  Drafts& drafts = OpenDrafts();
  const absl::MutexLock lock(drafts.mutex);
  std::error_code ignored;
  if (drafts.paths.erase(draft) > 0) fs::remove_all(draft, ignored);
}

}  // namespace

bool IsStream(const fs::path& path) {
  // A descriptor may lead to a regular file, which whoever opened it expects to stay in place.
  const fs::path folder = path.parent_path();
  std::error_code ignored;
  return folder == "/dev" || folder == "/dev/fd" || folder == "/proc/self/fd" ||
         fs::is_other(path, ignored);
}

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Create(const fs::path& path) {
  std::unique_ptr<OutputFile> file(new OutputFile(path));
  if (path == kStandardOutput) {
    file->descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (IsStream(path)) {
    file->descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    GK_RETURN_IF_ERROR(file->OpenDraft());
  }
  if (file->descriptor_ < 0) return file->LastError();
  return file;
}

absl::Status OutputFile::OpenDraft() {
  target_ = TargetOf(path_);
  struct stat old{};
  const bool replaces = stat(target_.c_str(), &old) == 0;
  if (!target_.has_filename() || (replaces && S_ISDIR(old.st_mode))) {
    errno = EISDIR;
    return LastError();
  }
  if (replaces && access(target_.c_str(), W_OK) != 0) return LastError();

  const auto make = [&](const char* draft) {
    descriptor_ =
        open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? old.st_mode & 0777 : 0666);
    return descriptor_ < 0 ? LastError() : absl::OkStatus();
  };
  GK_ASSIGN_OR_RETURN(draft_, StartDraft(target_, make));
  return absl::OkStatus();
}

void OutputFile::AbandonAll() {
  Drafts& drafts = OpenDrafts();
  const absl::MutexLock lock(drafts.mutex);
  drafts.abandoned = true;
  // A folder's files go first, so that none is renamed while the folder is being emptied.
  std::error_code ignored;
  for (const fs::path& draft : std::views::reverse(drafts.paths)) fs::remove_all(draft, ignored);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  EndDraft(draft_);
}

absl::Status OutputFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return LastError();
    if (written > 0) bytes.remove_prefix(written);
  }
  return absl::OkStatus();
}

absl::Status OutputFile::DrainIfFull(std::string& buffer) {
  constexpr size_t kBufferBytes = size_t{1} << 16;
  if (buffer.size() < kBufferBytes) return absl::OkStatus();
  GK_RETURN_IF_ERROR(Write(buffer));
  buffer.clear();
  return absl::OkStatus();
}

absl::Status OutputFile::Commit(std::string_view last_bytes) {
  GK_RETURN_IF_ERROR(Write(last_bytes));
  if (close(std::exchange(descriptor_, -1)) != 0) return LastError();
  if (!draft_.empty() && rename(draft_.c_str(), target_.c_str()) != 0) return LastError();
  return absl::OkStatus();
}

absl::Status OutputFile::LastError() const { return LastErrorOn(path_); }

absl::StatusOr<std::unique_ptr<OutputFolder>> OutputFolder::Create(const fs::path& path) {
  fs::path target = TargetOf(path);
  if (!target.has_filename()) target = target.parent_path();
  struct stat old{};
  const bool replaces = stat(target.c_str(), &old) == 0;
  std::error_code ignored;
  // To replace the working folder would leave the user's shell in a deleted one.
  if (replaces && (!S_ISDIR(old.st_mode) || !fs::is_empty(target, ignored) ||
                   fs::equivalent(target, ".", ignored))) {
    return absl::AlreadyExistsError(
        absl::StrCat("can't write ", path.string(), ": it is in use; name a new folder"));
  }
  const auto make = [&](const char* draft) {
    const bool made = mkdir(draft, replaces ? old.st_mode & 0777 : 0777) == 0;
    return made ? absl::OkStatus() : LastErrorOn(path);
  };
  GK_ASSIGN_OR_RETURN(fs::path draft, StartDraft(target, make));
  return std::unique_ptr<OutputFolder>(new OutputFolder(std::move(target), std::move(draft)));
}

OutputFolder::~OutputFolder() { EndDraft(draft_); }

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFolder::Add(std::string_view name) const {
  return OutputFile::Create(draft_ / name);
}

absl::Status OutputFolder::Commit() {
  return rename(draft_.c_str(), target_.c_str()) == 0 ? absl::OkStatus() : LastErrorOn(target_);
}

}  // namespace graphkiln
