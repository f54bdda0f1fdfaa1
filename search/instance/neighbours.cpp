#include "bow/search/instance/neighbours.h"

#include <algorithm>

#include "bow/search/instance/flip_probe.h"

namespace bow {

std::vector<Ranked> neighbours_of(const Snapshot& snapshot, ItemId photo, std::span<const ItemId> candidates,
                                  size_t count, bool verify) {
  PreparedQuery query = query_from_index(snapshot, photo);
  const VariantScorer score_others = [&](const QueryVariant& variant) {
    Scores scores = word_scores(snapshot, variant.terms);
    scores[photo] = 0;
    return scores;
  };
  if (verify)
    std::ranges::move(flip_probe(snapshot, query, candidates, score_others),
                      std::back_inserter(query.variants));
  const Verifier verifier(snapshot, query);
  Scores scores = best_variant_scores(query, score_others);
  if (query.variants[0].terms.terms.empty()) {
    for (const ItemId twin : own_items(snapshot, query)) scores[twin] = twin == photo ? 0 : kScoreOfAVote;
  }
  const auto best = [&](size_t depth) {
    std::vector<Ranked> ranking = best_of(snapshot, candidates, scores, depth);
    std::erase_if(ranking, [](const Ranked& ranked) { return ranked.score <= 0; });
    return ranking;
  };
  std::vector<Ranked> neighbours = best(count);
  if (neighbours.size() == count && count >= 4 && verifier.verify(neighbours.back().photo).match) {
    // Probe the ranking at geometrically growing depths, so that of any two groups of near copies, the photos
    // of the smaller group reach the larger one.
    std::vector<Ranked> far;
    for (size_t depth = count;;) {
      const std::vector<Ranked> deeper = best(depth + depth / 2);
      if (deeper.size() == depth || !verifier.verify(deeper.back().photo).match) break;
      far.push_back(deeper.back());
      depth = deeper.size();
    }
    const auto taken = static_cast<ptrdiff_t>(std::min(far.size(), count / 4));
    std::copy(far.end() - taken, far.end(), neighbours.end() - taken);
  }
  if (!verify) return neighbours;
  verify_all(verifier, neighbours);
  std::erase_if(neighbours, [](const Ranked& ranked) { return !ranked.verdict.match; });
  return neighbours;
}

}  // namespace bow
