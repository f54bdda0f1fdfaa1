#include "bow/search/same_thing.h"

namespace bow {

std::vector<Ranked> rank_same_thing(const Snapshot& snapshot, const Query& query,
                                    std::span<const PhotoId> candidates, const SearchOptions& options,
                                    const WordScorer& score_words) {
  std::vector<Ranked> ranking = best_of(snapshot, candidates, score_words(query.views[0].bag), options.top);
  if (!options.no_verify) verify_all(Verifier(snapshot, query), ranking);
  return ranking;
}

}  // namespace bow
