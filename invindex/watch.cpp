#include "bow/invindex/update.h"

#include <thread>

#include "bow/base/io/bytes.h"
#include "bow/base/support/stopwatch.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/invindex/read/commit.h"

namespace bow {
namespace {

constexpr double kLeastPause = 0.5;  // seconds
constexpr double kPauseAfterFailure = 10;
constexpr double kPausePerListing = 20;
/// A file that never comes to rest, such as a log, holds the others up for this many listings.
constexpr int kMostWaits = 20;

/// A hash of the paths and stamps of all files in the remembered folders, if any folder is remembered.
std::optional<uint64_t> state_of_folders(const Models& models) {
  const PathSet folders = committed_places(models).folders;
  if (folders.empty()) return std::nullopt;
  uint64_t state = 0;
  for (const FoundFile& file : list_folders(folders, {models.root().string()}, {}).files)
    state += checksum(file.path, file.stamp);
  return state;
}

}  // namespace

void watch_folders(const Models& models, const std::function<bool()>& on_change, const Monitor& monitor) {
  std::optional<uint64_t> handled;
  std::optional<uint64_t> previous;
  for (int waits = 0; !monitor.cancelled();) {
    const Stopwatch listing;
    const std::optional<uint64_t> state = state_of_folders(models);
    double pause = std::max(kLeastPause, kPausePerListing * listing.seconds());
    if (state && state != handled && (!handled || state == previous || ++waits > kMostWaits)) {
      waits = 0;
      if (on_change()) {
        handled = state;
      } else {
        pause += kPauseAfterFailure;
      }
    }
    previous = state;
    for (const Stopwatch paused; paused.seconds() < pause && !monitor.cancelled();)
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

}  // namespace bow
