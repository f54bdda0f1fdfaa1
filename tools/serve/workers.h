#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace bow::serve {

/// Threads that take jobs in order from a bounded queue.
class Workers {
 public:
  Workers(size_t threads, size_t queue);
  /// Finishes the jobs that are left.
  ~Workers();

  /// Throws BusyError if the queue is full. `job` must not throw.
  void submit(std::function<void()> job);

 private:
  void work();

  size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  bool closing_ = false;
  std::vector<std::jthread> threads_;  ///< last, so that they are joined before the rest is destroyed
};

}  // namespace bow::serve
