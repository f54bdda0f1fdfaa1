#include "bow/search/instance/partners.h"

#include <algorithm>

namespace bow {

std::vector<Ranked> partners_of(const Snapshot& snapshot, PhotoId photo, std::span<const PhotoId> candidates,
                                size_t count, bool verify) {
  const Query query = query_from_index(snapshot, photo);
  const Verifier verifier(snapshot, query);
  Scores scores = asmk_scores(snapshot, query.views[0].bag);
  scores[photo] = 0;
  const auto best = [&](size_t depth) {
    std::vector<Ranked> ranking = best_of(snapshot, candidates, scores, depth);
    std::erase_if(ranking, [](const Ranked& ranked) { return ranked.score <= 0; });
    return ranking;
  };
  std::vector<Ranked> partners = best(count);
  if (partners.size() == count && count >= 4 && verifier.verify(partners.back().photo).match) {
    // With steps that grow, of any two clumps of near copies the smaller one meets the larger.
    std::vector<Ranked> far;
    for (size_t depth = count;;) {
      const std::vector<Ranked> deeper = best(depth + depth / 2);
      if (deeper.size() == depth || !verifier.verify(deeper.back().photo).match) break;
      far.push_back(deeper.back());
      depth = deeper.size();
    }
    const auto taken = static_cast<ptrdiff_t>(std::min(far.size(), count / 4));
    std::copy(far.end() - taken, far.end(), partners.end() - taken);
  }
  if (!verify) return partners;
  verify_all(verifier, partners);
  std::erase_if(partners, [](const Ranked& ranked) { return !ranked.verdict.match; });
  return partners;
}

}  // namespace bow
