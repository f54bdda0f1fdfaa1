#pragma once

#include <optional>

#include "bow/base/io/files.h"
#include "bow/invindex/models.h"

namespace bow {

/// An exclusive lock for writing to an index. The kernel releases it if the process dies.
class WriteLock {
 public:
  /// Creates the folders if need be. Throws BusyError if another writer holds the lock.
  explicit WriteLock(const Models& models);
  WriteLock(const WriteLock&) = delete;
  WriteLock& operator=(const WriteLock&) = delete;
  /// Deletes the folders that it created if nothing was put into them.
  ~WriteLock();

  const Models& models() const { return models_; }

 private:
  bool try_lock();

  Models models_;
  bool made_root_;
  bool made_index_;
  std::optional<File> file_;
};

}  // namespace bow
