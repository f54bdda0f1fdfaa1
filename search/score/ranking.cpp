#include "bow/search/score/ranking.h"

#include <algorithm>
#include <utility>

#include "bow/base/parallel.h"

namespace bow {

Scores best_variant_scores(const PreparedQuery& query, const VariantScorer& score_words) {
  Scores best = score_words(query.variants[0]);
  for (const QueryVariant& variant : std::span(query.variants).subspan(1)) {
    const Scores scores = score_words(variant);
    for (size_t photo = 0; photo < best.size(); ++photo) best[photo] = std::max(best[photo], scores[photo]);
  }
  return best;
}

std::vector<Ranked> best_of(const Snapshot& snapshot, std::span<const ItemId> candidates,
                            const Scores& scores, size_t count) {
  count = std::min(count, candidates.size());
  if (count == 0) return {};
  std::vector<float> highest(candidates.size());
  std::transform(candidates.begin(), candidates.end(), highest.begin(),
                 [&](ItemId photo) { return scores[photo]; });
  std::nth_element(highest.begin(), highest.begin() + static_cast<ptrdiff_t>(count - 1), highest.end(),
                   std::greater());
  std::vector<ItemId> best;
  std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(best),
               [&](ItemId photo) { return scores[photo] >= highest[count - 1]; });
  std::partial_sort(best.begin(), best.begin() + static_cast<ptrdiff_t>(count), best.end(),
                    [&](ItemId a, ItemId b) { return ranks_before(snapshot, a, scores[a], b, scores[b]); });
  std::vector<Ranked> ranking(count);
  for (size_t i = 0; i < count; ++i) ranking[i] = {best[i], scores[best[i]], {}, {}};
  return ranking;
}

void sort_ranking(const Snapshot& snapshot, std::span<Ranked> ranking) {
  std::sort(ranking.begin(), ranking.end(), [&](const Ranked& a, const Ranked& b) {
    return ranks_before(snapshot, a.photo, a.score, b.photo, b.score);
  });
}

void verify_all(const Verifier& verifier, std::span<Ranked> ranking) {
  parallel_for(ranking.size(), [&](size_t i) {
    if (!std::exchange(ranking[i].verified, true)) ranking[i].verdict = verifier.verify(ranking[i].photo);
  });
}

}  // namespace bow
