#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace graphkiln {

// docs/operations.md describes these as flags.
struct ServerOptions {
  std::filesystem::path store = "store";
  std::string listen = "127.0.0.1:50051";
  // Empty for no metrics.
  std::string metrics = "127.0.0.1:9464";
  int max_requests = 1024;
  int max_jobs = 1;
  // For these three, 0 means what the machine and the cgroup allow.
  int workers = 0;
  int job_threads = 0;
  uint64_t job_memory = 0;
  absl::Duration grace = absl::Seconds(10);

  // The server's binary, which jobs run.
  std::filesystem::path program = "/proc/self/exe";
  // A folder of NAME.pt files to publish in a new store. It needn't exist.
  std::filesystem::path bundled_models;
};

// The whole server, serving from Start until it is destroyed. Then health turns to not serving, and
// calls in flight and running jobs get `grace` to finish or to save a snapshot.
class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);
  virtual ~Server() = default;

  // With the ports that were really bound. The second is empty if there are no metrics.
  virtual std::string address() const = 0;
  virtual std::string metrics_address() const = 0;
};

}  // namespace graphkiln
