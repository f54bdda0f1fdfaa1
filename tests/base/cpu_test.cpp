#include "bow/base/os/cpu.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <map>
#include <thread>

#include "bow/tests/support/temp_folder.h"

namespace bow {
namespace {

/// `files` are named from sys/fs/cgroup.
std::optional<size_t> quota_with(const std::string& groups, const std::map<std::string, std::string>& files) {
  const TempFolder root;
  root.write("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) root.write("sys/fs/cgroup/" + name, text);
  return cpu_quota(root.path());
}

TEST(CpuQuota, IsTheTightestOfAGroupAndThoseAboveIt) {
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "150000 100000\n"}}), 2);
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "10000 100000\n"}}), 1);
  EXPECT_EQ(quota_with("0::/pod/app\n", {{"pod/cpu.max", "300000 100000\n"},
                                         {"pod/app/cpu.max", "800000 100000\n"},
                                         {"other/cpu.max", "100000 100000\n"}}),
            3);
  EXPECT_EQ(quota_with("5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n",
                       {{"cpu/cpu.cfs_quota_us", "400000\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}),
            4);
}

TEST(CpuQuota, IsAbsentWithoutALimit) {
  EXPECT_EQ(quota_with("", {}), std::nullopt);
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "max 100000\n"}}), std::nullopt);
  EXPECT_EQ(
      quota_with("4:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}),
      std::nullopt);
}

int cores_of_a_new_thread() {
  cpu_set_t cores{};
  std::thread([&] { ::sched_getaffinity(0, sizeof cores, &cores); }).join();
  return CPU_COUNT(&cores);
}

TEST(OnFewCores, ConfinesNewThreadsWhileItLives) {
  const int before = cores_of_a_new_thread();
  for (const int count : {1, 2, 5000}) {
    const OnFewCores confined(count);
    EXPECT_EQ(cores_of_a_new_thread(), std::min(count, before));
  }
  EXPECT_EQ(cores_of_a_new_thread(), before);
}

}  // namespace
}  // namespace bow
