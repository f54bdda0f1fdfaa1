#pragma once

#include "bow/search/score/ranking.h"

namespace bow {

/// If the results `found` hold no clear match, tries the query's best features mirrored and as a negative.
/// Returns the variants that match well enough to deserve a whole search.
std::vector<QueryVariant> flip_probe(const Snapshot& snapshot, const PreparedQuery& query,
                                     std::span<const Ranked> found, std::span<const ItemId> candidates,
                                     const BagScorer& score_words);

}  // namespace bow
