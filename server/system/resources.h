// How much CPU and memory a process may use, and how much it does.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>

namespace graphkiln {

// The tightest limits on this process's cgroup and on those above it. Absent means unlimited.
struct CgroupLimits {
  std::optional<double> cpus;
  std::optional<uint64_t> memory_bytes;
};

// Reads cgroup v1 and v2 alike, from the /proc and /sys under `root`.
CgroupLimits ReadCgroupLimits(const std::filesystem::path& root = "/");

// The CPUs in the affinity mask, or the cgroup's limit rounded up if that is less.
int UsableCpus();

// The machine's memory, or the cgroup's limit if that is less.
uint64_t UsableMemory();

// In bytes. All 0 if the process is gone.
struct MemoryUse {
  uint64_t resident = 0;
  // The resident memory that no file backs, so without the libraries' code.
  uint64_t anonymous = 0;
};

MemoryUse ReadMemoryUse(pid_t pid);

}  // namespace graphkiln
