#pragma once

#include <map>
#include <tuple>

#include "bow/search/result.h"

namespace bow {

/// One ranking for a query of many pages or frames. Each result keeps its best score, and the matching
/// stretches of a video join where they touch.
class MergedResults {
 public:
  /// `part` is the page or frame of the query that gave these.
  void add(std::vector<Result> results, Position part);
  std::vector<Result> best(size_t top) const;

 private:
  /// By path, with the matches of a video first, and then by page or start.
  std::map<std::tuple<std::string, bool, uint32_t, double>, Result> results_;
};

}  // namespace bow
