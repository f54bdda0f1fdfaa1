#include "bow/search/parts/merged_results.h"

#include <algorithm>

namespace bow {
namespace {

/// Makes `kept` the better of the two, with the stretch of both.
void join(Result& kept, const Result& other) {
  const std::optional<Stretch> stretch = kept.stretch;
  if (other.score > kept.score) kept = other;
  if (stretch && other.stretch)
    kept.stretch = {std::min(stretch->start, other.stretch->start),
                    std::max(stretch->end, other.stretch->end)};
}

}  // namespace

void MergedResults::add(std::vector<Result> results, Position part) {
  for (Result& result : results) {
    result.query_position = part;
    const bool is_unconfirmed_stretch = result.stretch && !result.verdict.match;
    const auto [entry, is_new] = results_.try_emplace(
        {result.path, is_unconfirmed_stretch, result.position.page, result.stretch.value_or(Stretch()).start},
        result);
    if (!is_new) join(entry->second, result);
  }
}

std::vector<Result> MergedResults::best(size_t top) const {
  constexpr double kSlack = 1;  // seconds
  std::vector<Result> merged;
  for (const auto& [key, result] : results_) {
    if (!merged.empty() && merged.back().path == result.path && result.stretch && merged.back().stretch) {
      // A video that has a match is listed by its matches alone.
      if (merged.back().verdict.match != result.verdict.match) continue;
      if (result.stretch->start <= merged.back().stretch->end + kSlack) {
        join(merged.back(), result);
        continue;
      }
    }
    merged.push_back(result);
  }
  std::ranges::stable_sort(merged, std::greater(), &Result::score);
  merged.resize(std::min(merged.size(), top));
  return merged;
}

}  // namespace bow
