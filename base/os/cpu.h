#pragma once

// The processor time that this process and its threads may take.

#include <filesystem>
#include <memory>
#include <optional>

namespace bow {

/// The tightest CPU quota of this process's control groups, in whole cores, if they have one. A container's
/// limit on CPU is such a quota. `root` is the folder that holds proc/ and sys/.
std::optional<size_t> cpu_quota(const std::filesystem::path& root = "/");

/// While it lives, this thread stays on `count` cores, starting with its present one. So do the threads that
/// it starts, for all their life. That bounds a library that has no setting for its threads.
class OnFewCores {
 public:
  explicit OnFewCores(size_t count);
  OnFewCores(const OnFewCores&) = delete;
  OnFewCores& operator=(const OnFewCores&) = delete;
  ~OnFewCores();

 private:
  struct Cores;
  std::unique_ptr<Cores> before_;
};

}  // namespace bow
