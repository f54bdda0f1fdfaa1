#pragma once

#include "bow/search/score/ranking.h"

namespace bow {

/// Where the default search has found no clear match, a quick look at the query's other guises. Returns the
/// views that deserve a whole search.
std::vector<QueryVariant> flip_probe(const Snapshot& snapshot, const Query& query,
                                     std::span<const Ranked> found, std::span<const PhotoId> candidates,
                                     const WordScorer& score_words);

}  // namespace bow
