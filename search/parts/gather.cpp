#include "bow/search/parts/gather.h"

#include <algorithm>
#include <set>

#include "bow/base/parallel.h"
#include "bow/search/parts/live_photos.h"
#include "bow/search/parts/stretches.h"
#include "bow/search/verify/polygon.h"

namespace bow {
namespace {

/// The same verdict in pixels of the picture that the item is a tile of.
Verdict in_picture(Verdict verdict, const Snapshot& snapshot, ItemId item) {
  for (Point& corner : verdict.outline) corner = snapshot.location(item).in_picture(corner);
  return verdict;
}

/// Looks through the picture and all its tiles for every place that shows the query. The clearest one
/// becomes the verdict.
void find_occurrences(const Snapshot& snapshot, const Verifier& verifier, ItemId found, Result& result) {
  const std::vector<ItemId> items = snapshot.items_of_picture(result.photo);
  std::vector<std::vector<Verdict>> by_item(items.size());
  parallel_for(items.size(), [&](size_t i) {
    by_item[i] =
        verifier.occurrences(items[i], items[i] == found ? result.verdict : verifier.verify(items[i]));
  });
  std::vector<Verdict> verdicts;
  for (size_t i = 0; i < items.size(); ++i) {
    for (Verdict& verdict : by_item[i])
      verdicts.push_back(in_picture(std::move(verdict), snapshot, items[i]));
  }
  // In the query's own file, nothing is clearer than the whole.
  const auto first = verdicts.begin() + (verifier.is_query(items[0]) ? 1 : 0);
  std::ranges::stable_sort(first, verdicts.end(), std::greater(), &Verdict::inliers);
  for (const Verdict& verdict : verdicts) {
    const auto is_same_place = [&](const std::vector<Point>& known) {
      return contains(known, centre_of(verdict.outline)) || contains(verdict.outline, centre_of(known));
    };
    if (std::ranges::none_of(result.outlines, is_same_place)) result.outlines.push_back(verdict.outline);
  }
  if (result.outlines.size() == 1) result.outlines.clear();
  result.verdict = std::move(verdicts[0]);
}

}  // namespace

std::vector<Result> gather_results(const Snapshot& snapshot, const Verifier* verifier,
                                   std::span<const Ranked> ranking, size_t top) {
  std::vector<Result> results;
  std::vector<ItemId> found;  // the item behind each result
  std::set<ItemId> pictures;
  Stretches stretches(snapshot, verifier, ranking);
  LivePhotos live_photos(snapshot, ranking);
  for (const Ranked& ranked : ranking) {
    if (results.size() >= top) break;
    const ItemLocation location = snapshot.location(ranked.photo);
    if (location.kind == Kind::kVideo) {
      if (live_photos.has_photo_for(ranked)) continue;
      for (const auto& [time, stretch] : stretches.take(ranked)) {
        results.push_back({ranked});
        results.back().position.time = time;
        results.back().stretch = stretch;
      }
    } else if (const ItemId picture = snapshot.picture_of(ranked.photo); pictures.insert(picture).second) {
      results.push_back({ranked});
      results.back().photo = picture;
      results.back().position = location.position();
    }
    found.resize(results.size(), ranked.photo);
  }
  results.resize(std::min(results.size(), top));
  parallel_for(results.size(), [&](size_t i) {
    Result& result = results[i];
    if (result.verdict.via) {
      result.verdict = in_picture(std::move(result.verdict), snapshot, found[i]);
    } else if (result.verdict.match) {
      find_occurrences(snapshot, *verifier, found[i], result);
    }
  });
  return results;
}

}  // namespace bow
