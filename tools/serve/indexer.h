#pragma once

#include <condition_variable>
#include <thread>

#include "bow/search/collection.h"

namespace bow::serve {

struct BuildState {
  bool is_running = false;
  std::string stage;
  size_t done = 0;
  size_t total = 0;
  std::optional<UpdateReport> report;  ///< of the last build, unless that failed
  std::string error;
  std::vector<std::string> notes;  ///< the first of its notices and skipped files
};

/// Runs one build at a time in the background: when it is asked to, or when the folders change.
class Indexer {
 public:
  Indexer(Collection& collection, bool watches);
  /// Cancels the build that is running, which keeps what it has read.
  ~Indexer() { is_closing_ = true; }

  /// Throws BusyError if a build is running.
  void start(Update update);
  /// Stops the build that is running, if there is one.
  void cancel();
  BuildState state() const;

  /// Waits a few seconds for a running build to end. Throws BusyError if it does not.
  void require_idle() const;

 private:
  bool try_begin();
  // These return whether they succeeded.
  bool follow_change();
  bool build(const Update& update);

  Collection& collection_;
  mutable std::mutex mutex_;
  mutable std::condition_variable finished_;
  BuildState state_;
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<bool> is_closing_ = false;
  std::mutex starting_;
  std::jthread builder_;
  std::jthread watcher_;
};

}  // namespace bow::serve
