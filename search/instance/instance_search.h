#pragma once

#include "bow/search/score/ranking.h"

namespace bow {

/// The default search, for the same object or place: words, then colour, geometry and query expansion.
std::vector<Ranked> instance_search(const Snapshot& snapshot, const PreparedQuery& query,
                                    std::span<const ItemId> candidates, const SearchOptions& options,
                                    const BagScorer& score_words);

}  // namespace bow
