#include "server/system/resources.h"

#include <sched.h>
#include <unistd.h>

#include <thread>

#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

TEST(Cgroup, V2TakesTheTightestLimitOnThePath) {
  const TempFolder root;
  root.Write("proc/self/cgroup", "0::/pods/one\n");
  root.Write("sys/fs/cgroup/pods/cpu.max", "150000 100000\n");
  root.Write("sys/fs/cgroup/pods/memory.max", "max\n");
  root.Write("sys/fs/cgroup/pods/one/cpu.max", "400000 100000\n");
  root.Write("sys/fs/cgroup/pods/one/memory.max", "1048576\n");
  const CgroupLimits limits = ReadCgroupLimits(root.path());
  EXPECT_EQ(limits.cpus, 1.5);
  EXPECT_EQ(limits.memory_bytes, 1 << 20);
}

TEST(Cgroup, V1IsFoundAtTheTopOfAContainersMount) {
  const TempFolder root;
  root.Write("proc/self/cgroup", "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  const CgroupLimits limits = ReadCgroupLimits(root.path());
  EXPECT_EQ(limits.cpus, 0.5);
  EXPECT_EQ(limits.memory_bytes, 4096);
}

TEST(Cgroup, UnlimitedAndMissingAreNoLimit) {
  const TempFolder root;
  EXPECT_EQ(ReadCgroupLimits(root.path()).cpus, std::nullopt);
  root.Write("proc/self/cgroup", "1:cpu:/\n0::/\n");
  root.Write("sys/fs/cgroup/cpu.max", "max 100000\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(ReadCgroupLimits(root.path()).cpus, std::nullopt);
  EXPECT_EQ(ReadCgroupLimits(root.path()).memory_bytes, std::nullopt);
}

TEST(UsableCpus, FollowsTheAffinityMask) {
  std::jthread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    EXPECT_EQ(UsableCpus(), 1);
  }).join();
}

TEST(MemoryUse, CountsLibrariesAsResidentOnly) {
  const MemoryUse use = ReadMemoryUse(getpid());
  EXPECT_GT(use.anonymous, 0);
  EXPECT_GT(use.resident, use.anonymous);
}

}  // namespace
}  // namespace graphkiln
