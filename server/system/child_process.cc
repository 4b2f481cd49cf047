#include "server/system/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "absl/strings/str_cat.h"
#include "server/system/stop_signals.h"

namespace graphkiln {

absl::StatusOr<std::unique_ptr<ChildProcess>> ChildProcess::Start(
    const std::filesystem::path& program, std::vector<std::string> arguments,
    std::optional<int> input) {
  std::error_code ignored;
  arguments.insert(arguments.begin(), std::filesystem::weakly_canonical(program, ignored));
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return absl::ErrnoToStatus(errno, "can't make a pipe");
  const auto [read_end, write_end] = ends;

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, write_end, STDOUT_FILENO);
  if (input) posix_spawn_file_actions_adddup2(&files, *input, STDIN_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const sigset_t blocked = StopSignals();
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  pid_t pid = 0;
  const int error = posix_spawn(&pid, program.c_str(), &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(write_end);
  if (error != 0) {
    close(read_end);
    return absl::ErrnoToStatus(error, absl::StrCat("can't start ", program.native()));
  }
  return std::unique_ptr<ChildProcess>(new ChildProcess(pid, read_end));
}

ChildProcess::~ChildProcess() {
  Signal(SIGKILL);
  if (!wait_status_) Reap();
  close(pipe_);
}

void ChildProcess::Signal(int signal) const {
  if (!wait_status_) kill(pid_, signal);
}

std::optional<int> ChildProcess::Wait(absl::Duration timeout) {
  constexpr size_t kKeptBytes = 4096;
  pollfd readable{.fd = pipe_, .events = POLLIN};
  if (wait_status_ || poll(&readable, 1, absl::ToInt64Milliseconds(timeout)) <= 0) {
    return wait_status_;
  }
  std::array<char, kKeptBytes> buffer{};
  const ssize_t count = TEMP_FAILURE_RETRY(read(pipe_, buffer.data(), buffer.size()));
  if (count > 0) {
    output_.append(buffer.data(), count);
    if (output_.size() > kKeptBytes) output_.erase(0, output_.size() - kKeptBytes);
  } else {
    Reap();  // The pipe closes when the child exits.
  }
  return wait_status_;
}

void ChildProcess::Reap() {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  wait_status_ = status;
}

}  // namespace graphkiln
