#include "bow/search/parts/query_tiles.h"

#include <algorithm>

#include "bow/extract/media/tiles.h"
#include "bow/search/verify/polygon.h"

namespace bow {
namespace {

/// A small thing covers less than this share of the query.
constexpr float kSmallShare = 1.0F / 12;
/// The side of a tile, as a share of that of an ordinary picture. It takes three to cover that.
constexpr double kTileShare = 0.38;

bool shows_several_things(const PreparedQuery& query, std::span<const Result> results) {
  std::vector<std::span<const Point>> small;
  for (const Result& result : results) {
    if (result.verdict.match &&
        area_of(result.verdict.in_query) < kSmallShare * area_of(corners_of(query.area)))
      small.emplace_back(result.verdict.in_query);
  }
  return std::ranges::any_of(small, [&](std::span<const Point> part) {
    return !contains(part, centre_of(small[0])) && !contains(small[0], centre_of(part));
  });
}

}  // namespace

std::vector<Analysis> query_tiles(const PreparedQuery& query, std::span<const Result> results, size_t top) {
  const auto matches =
      std::ranges::count_if(results, [](const Result& result) { return result.verdict.match; });
  if (!query.in_tiles || static_cast<size_t>(matches) >= top) return {};
  const Size size{query.area.width, query.area.height};
  std::vector<Rect> tiles = tiles_of({size, query.origin});
  if (tiles.empty() && shows_several_things(query, results))
    tiles = cover_with_tiles(size, static_cast<int>(kTileShare * nominal_side(size)));
  if (tiles.empty()) return {};
  std::vector<Analysis> analyses = query.in_tiles(
      [&](const PictureHeader& header) { return header.size == size ? tiles : std::vector<Rect>(); });
  analyses.erase(analyses.begin());
  return analyses;
}

}  // namespace bow
