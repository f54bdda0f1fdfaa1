#pragma once

#include "bow/search/score/ranking.h"

namespace bow {

/// The default search, which finds the same object or place. It scores by visual words, then applies colour,
/// geometric verification and the match graph.
std::vector<Ranked> instance_search(const Snapshot& snapshot, const PreparedQuery& query,
                                    std::span<const ItemId> candidates, const SearchOptions& options,
                                    const VariantScorer& score_words);

}  // namespace bow
