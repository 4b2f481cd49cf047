#include "client/formats/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <set>

#include "absl/base/no_destructor.h"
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
  std::error_code error;
  target_ = fs::weakly_canonical(path_, error);
  if (error) target_ = path_;
  struct stat old{};
  const bool replaces = stat(target_.c_str(), &old) == 0;
  if (!target_.has_filename() || (replaces && S_ISDIR(old.st_mode))) {
    errno = EISDIR;
    return LastError();
  }
  if (replaces && access(target_.c_str(), W_OK) != 0) return LastError();

  const fs::path draft =
      target_.parent_path() / absl::StrCat(".graphkiln-", getpid(), "-", std::random_device()());
  Drafts& drafts = OpenDrafts();
  const absl::MutexLock lock(drafts.mutex);
  if (drafts.abandoned) return absl::CancelledError("interrupted");
  descriptor_ = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                     replaces ? old.st_mode & 0777 : 0666);
  if (descriptor_ < 0) return LastError();
  draft_ = draft;
  drafts.paths.insert(draft_);
  return absl::OkStatus();
}

void OutputFile::AbandonAll() {
  Drafts& drafts = OpenDrafts();
  const absl::MutexLock lock(drafts.mutex);
  drafts.abandoned = true;
  for (const fs::path& draft : drafts.paths) unlink(draft.c_str());
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  Drafts& drafts = OpenDrafts();
  const absl::MutexLock lock(drafts.mutex);
  if (drafts.paths.erase(draft_) > 0) unlink(draft_.c_str());
}

absl::Status OutputFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return LastError();
    if (written > 0) bytes.remove_prefix(written);
  }
  return absl::OkStatus();
}

absl::Status OutputFile::Commit(std::string_view last_bytes) {
  GK_RETURN_IF_ERROR(Write(last_bytes));
  if (close(std::exchange(descriptor_, -1)) != 0) return LastError();
  if (!draft_.empty() && rename(draft_.c_str(), target_.c_str()) != 0) return LastError();
  return absl::OkStatus();
}

absl::Status OutputFile::LastError() const {
  const int error = errno;
  return absl::ErrnoToStatus(error, absl::StrCat("can't write ", path_.string()));
}

}  // namespace graphkiln
