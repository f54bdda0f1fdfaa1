#include "bow/invindex/write/write_lock.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "bow/base/support/stopwatch.h"

namespace bow {

WriteLock::WriteLock(const Models& models)
    : models_(models), made_root_(!fs::exists(models.root())), made_index_(!fs::exists(models.index())) {
  constexpr double kLockWaitSeconds = 1;  // long enough for a server to finish adding a photo
  for (const Stopwatch waited; !try_lock();) {
    if (waited.seconds() > kLockWaitSeconds) {
      throw BusyError(fmt::format("another process is writing to the index in {}", models.root().string()),
                      "try again when it has finished");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

bool WriteLock::try_lock() {
  if (!file_) {
    models_.create();
    file_.emplace(models_.lock_file(), O_RDWR | O_CREAT);
  }
  if (!file_->try_lock()) return false;
  // A failed first build deletes the lock file. A lock on a deleted file excludes nobody, so reopen it.
  struct stat status {};
  if (::fstat(file_->handle(), &status) == 0 && status.st_nlink == 0) file_.reset();
  return file_.has_value();
}

WriteLock::~WriteLock() {
  // If there are uploaded photos, keep the lock file: it marks the folder as belonging to bow.
  std::error_code error;
  if (!made_index_ || fs::exists(models_.manifest_file(), error) || fs::exists(models_.uploads(), error))
    return;
  ::unlink(models_.lock_file().c_str());
  ::rmdir(models_.index().c_str());
  if (made_root_) ::rmdir(models_.root().c_str());
}

}  // namespace bow
