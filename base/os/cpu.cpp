#include "bow/base/os/cpu.h"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace bow {
namespace {

/// Version 2 of control groups has one file, and version 1 has two. No quota is written as max, or as -1.
std::optional<size_t> quota_of_group(const std::filesystem::path& group) {
  long quota = 0;
  long period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota + period - 1) / period;
}

}  // namespace

std::optional<size_t> cpu_quota(const std::filesystem::path& root) {
  std::optional<size_t> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:PATH, and version 2 names no controllers.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos) continue;
    // A group is bound by those above it. In a container, the top of the mount is often the group itself.
    std::filesystem::path group = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    for (const std::filesystem::path& step : std::filesystem::path(path)) {
      group /= step.relative_path();
      if (const auto quota = quota_of_group(group)) tightest = std::min(*quota, tightest.value_or(*quota));
    }
  }
  return tightest;
}

struct OnFewCores::Cores {
  cpu_set_t set;
};

OnFewCores::OnFewCores(size_t count) : before_(std::make_unique<Cores>()) {
  const int core = ::sched_getcpu();
  if (core < 0 || ::sched_getaffinity(0, sizeof(cpu_set_t), &before_->set) != 0) return;
  cpu_set_t few{};
  for (int step = 0; step < CPU_SETSIZE && static_cast<size_t>(CPU_COUNT(&few)) < count; ++step) {
    const int next = (core + step) % CPU_SETSIZE;
    if (CPU_ISSET(next, &before_->set)) CPU_SET(next, &few);
  }
  ::sched_setaffinity(0, sizeof few, &few);
}

OnFewCores::~OnFewCores() {
  if (CPU_COUNT(&before_->set) > 0) ::sched_setaffinity(0, sizeof(cpu_set_t), &before_->set);
}

}  // namespace bow
