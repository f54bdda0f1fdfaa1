#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace bow {

/// Limits the memory that threads hold at once. A claim blocks until it fits. One larger than the whole
/// budget waits until there is no other claim.
class ByteBudget {
 public:
  explicit ByteBudget(size_t bytes) : limit_(bytes) {}

  class Claim {
   public:
    Claim(ByteBudget& budget, size_t bytes) : budget_(budget), bytes_(bytes) {
      std::unique_lock lock(budget.mutex_);
      budget.freed_.wait(lock, [&] { return budget.used_ == 0 || budget.used_ + bytes <= budget.limit_; });
      budget.used_ += bytes;
    }
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() {
      const std::lock_guard lock(budget_.mutex_);
      budget_.used_ -= bytes_;
      budget_.freed_.notify_all();
    }

   private:
    ByteBudget& budget_;
    size_t bytes_;
  };

 private:
  size_t limit_;
  size_t used_ = 0;
  std::mutex mutex_;
  std::condition_variable freed_;
};

}  // namespace bow
