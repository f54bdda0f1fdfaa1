#include "bow/search/report/search_queries.h"

#include <algorithm>

namespace bow {

size_t search_queries(const Index& index, std::span<const std::string> paths,
                      std::span<const std::string> named, SearchOptions options,
                      const std::function<void(Answer)>& deliver, const Monitor& monitor) {
  size_t failed = 0;
  Monitor counting = monitor;
  counting.skipped = [&](const std::string& path, const std::string& reason) {
    failed += static_cast<size_t>(std::ranges::count(named, path));
    monitor.skipped(path, reason);
  };
  options.merge_pages = true;
  index.search_all(paths, options, deliver, counting);
  return failed;
}

}  // namespace bow
