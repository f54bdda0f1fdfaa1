#pragma once

#include "bow/invindex/read/snapshot.h"
#include "bow/search/index.h"
#include "bow/search/score/vote_weights.h"
#include "bow/vocab/query_terms.h"

namespace bow {

/// One score for each ItemId. The entries of removed photos are meaningless.
using Scores = std::vector<float>;

/// The indices of the terms that are looked for, ascending. In a large collection, those are only the
/// heaviest.
std::vector<uint32_t> terms_to_scan(const Snapshot& snapshot, const QueryTerms& query);

/// Scans the posting lists of the terms for close signatures, and scores each photo by its votes. Photos
/// outside `shard` score zero, so the scores of all shards add up to the full result.
/// A scan that finds more than `most_hits`, as among many copies, is made again for half of the photos at a
/// time.
Scores word_scores(const Snapshot& snapshot, const QueryTerms& query, Shard shard = {},
                   size_t most_hits = size_t{1} << 22);

}  // namespace bow
