#pragma once

#include "bow/search/score/ranking.h"

namespace bow {

/// If `found` holds no clear match, runs small searches with the query's best features mirrored, as a
/// negative, and both. Returns the variants that match well enough to justify a full search.
std::vector<QueryVariant> flip_probe(const Snapshot& snapshot, const PreparedQuery& query,
                                     std::span<const Ranked> found, std::span<const ItemId> candidates,
                                     const VariantScorer& score_words);

}  // namespace bow
