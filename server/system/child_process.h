#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace graphkiln {

// A program that this process started. If it is still running when this object goes, it is killed.
// Not thread-safe.
class ChildProcess {
 public:
  // The child starts with SIGTERM and SIGINT blocked, so that it can take them when it is ready to.
  // It gets `input`, if given, as its standard input, and shares this process's standard error.
  static absl::StatusOr<std::unique_ptr<ChildProcess>> Start(const std::filesystem::path& program,
                                                             std::vector<std::string> arguments,
                                                             std::optional<int> input = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  pid_t pid() const { return pid_; }

  // Does nothing once Wait has seen the child end.
  void Signal(int signal) const;

  // Waits until the child writes or ends, or the time is up. Returns waitpid(2)'s status once it
  // has ended.
  std::optional<int> Wait(absl::Duration timeout);

  // The last few kilobytes of standard output that Wait has seen.
  const std::string& output() const { return output_; }

 private:
  ChildProcess(pid_t pid, int pipe) : pid_(pid), pipe_(pipe) {}

  void Reap();

  pid_t pid_;
  int pipe_;
  std::string output_;
  std::optional<int> wait_status_;
};

}  // namespace graphkiln
