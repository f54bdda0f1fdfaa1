#include "bow/base/file_jobs.h"

#include <atomic>

#include "bow/base/io/paths.h"
#include "bow/base/support/stopwatch.h"

namespace bow {

void for_each_file(size_t count, const std::function<std::string(size_t)>& path_of,
                   const std::function<Finish(size_t, const FileProgress&)>& work, const Monitor& monitor) {
  constexpr double kSecondsBetweenReports = 0.25;
  // No Finish runs while the oldest job does, so the monitor never gets two calls at once.
  std::atomic<size_t> oldest = 0;
  const auto job = [&](size_t i) -> Finish {
    Stopwatch since_report;
    const FileProgress progress = [&](double done, double total) {
      monitor.throw_if_cancelled();
      if (i != oldest || total <= 0 || since_report.seconds() < kSecondsBetweenReports) return;
      since_report = {};
      monitor.progress("Reading " + fs::path(path_of(i)).filename().string(), static_cast<size_t>(done),
                       static_cast<size_t>(total));
    };
    try {
      return [&oldest, finish = work(i, progress)] {
        try {
          finish();
          ++oldest;
        } catch (const Interrupted&) {
          return;
        }
      };
    } catch (const Interrupted&) {
      return [] {};
    }
  };
  parallel_ordered(count, job, monitor.cancelled);
}

}  // namespace bow
