#include "server/system/resources.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace graphkiln {
namespace {

namespace fs = std::filesystem;

// "No limit" is written as "max" or as -1.
std::optional<int64_t> ReadPositive(std::istream&& in) {
  int64_t value = 0;
  if (in >> value && value > 0) return value;
  return std::nullopt;
}

template <typename T>
void Tighten(std::optional<T>& limit, T value) {
  limit = std::min(limit.value_or(value), value);
}

void ReadOneCgroup(const fs::path& folder, CgroupLimits& limits) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    quota = ReadPositive(std::ifstream(folder / "cpu.cfs_quota_us")).value_or(0);
    period = ReadPositive(std::ifstream(folder / "cpu.cfs_period_us")).value_or(0);
  }
  if (quota > 0 && period > 0) Tighten(limits.cpus, quota / period);
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (const auto bytes = ReadPositive(std::ifstream(folder / name))) {
      Tighten<uint64_t>(limits.memory_bytes, *bytes);
    }
  }
}

}  // namespace

CgroupLimits ReadCgroupLimits(const fs::path& root) {
  CgroupLimits limits;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    // ID:CONTROLLERS:PATH. A v1 hierarchy is mounted under its controllers' names; v2 has none.
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    // A container may see its own cgroup at the top, whatever the path says.
    fs::path folder = root / "sys/fs/cgroup" / fields[1];
    ReadOneCgroup(folder, limits);
    for (const fs::path& part : fs::path(fields[2]).relative_path()) {
      ReadOneCgroup(folder /= part, limits);
    }
  }
  return limits;
}

int UsableCpus() {
  cpu_set_t mask;
  const int cpus = sched_getaffinity(0, sizeof(mask), &mask) == 0
                       ? CPU_COUNT(&mask)
                       : std::max<int>(1, std::thread::hardware_concurrency());
  return static_cast<int>(
      std::min<double>(cpus, std::ceil(ReadCgroupLimits().cpus.value_or(cpus))));
}

uint64_t UsableMemory() {
  const uint64_t installed = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return std::min(installed, ReadCgroupLimits().memory_bytes.value_or(installed));
}

MemoryUse ReadMemoryUse(pid_t pid) {
  uint64_t mapped = 0;
  uint64_t resident = 0;
  uint64_t from_files = 0;
  std::ifstream(absl::StrCat("/proc/", pid, "/statm")) >> mapped >> resident >> from_files;
  const uint64_t page = sysconf(_SC_PAGESIZE);
  return {.resident = resident * page, .anonymous = (resident - from_files) * page};
}

}  // namespace graphkiln
