#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/system/child_process.h"

namespace graphkiln {

// The path of build/bin/graphkiln-server.
std::filesystem::path ServerProgram();

// A real server on free loopback ports. If it is still running when this object goes, it is killed.
class ServerProcess {
 public:
  // Returns once the server is ready. Its log goes to this process's standard error.
  static absl::StatusOr<std::unique_ptr<ServerProcess>> Start(
      const std::filesystem::path& store, const std::vector<std::string>& flags = {});

  // Each is HOST:PORT.
  const std::string& address() const { return address_; }
  const std::string& metrics_address() const { return metrics_address_; }
  pid_t pid() const { return child_->pid(); }

  // Sends SIGTERM, and waits. An error unless the server exits with 0.
  absl::Status Stop();

  // Sends SIGKILL, and waits.
  void Kill();

 private:
  ServerProcess() = default;

  int SignalAndWait(int signal);

  std::unique_ptr<ChildProcess> child_;
  std::string address_;
  std::string metrics_address_;
};

}  // namespace graphkiln
