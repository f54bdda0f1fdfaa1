#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "bow/base/io/files.h"
#include "bow/base/monitor.h"
#include "bow/invindex/models.h"

namespace bow {

/// Gets long work past a file that crashes its decoder.
///
/// Each thread notes in a file of the models folder which photo it is about to decode. If a process dies, the
/// next one decodes those photos in a child process, which tells a crash from a kill, and skips any that
/// crashes again.
class CrashJournal {
 public:
  /// Tries the photos that dead processes left, and again those of `to_read` that are known to crash.
  CrashJournal(const Models& models, const PathSet& to_read);
  CrashJournal(const CrashJournal&) = delete;
  CrashJournal& operator=(const CrashJournal&) = delete;
  ~CrashJournal();

  /// Returns `monitor` with a `reading` that notes each photo and refuses those that crash. The journal must
  /// outlive the result.
  Monitor guarding(Monitor monitor) const;

 private:
  void note(const std::string& path) const;

  fs::path folder_;
  fs::path path_;
  PathSet crashing_;
  mutable std::mutex mutex_;
  mutable std::optional<File> file_;
  mutable bool made_folder_ = false;
  mutable std::map<std::thread::id, size_t> slots_;
};

}  // namespace bow
