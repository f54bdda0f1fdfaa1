#pragma once

#include "bow/search/score/ranking.h"

namespace bow {

/// Runs small searches with the query's best features mirrored, as a negative, and both. Returns the variants
/// under which some photo matches, and so justifies a full search.
std::vector<QueryVariant> flip_probe(const Snapshot& snapshot, const PreparedQuery& query,
                                     std::span<const ItemId> candidates, const VariantScorer& score_words);

}  // namespace bow
