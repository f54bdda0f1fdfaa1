#pragma once

#include "bow/search/metric.h"
#include "bow/search/score/prepared_query.h"

namespace bow {

/// Throws UsageError if the query has none.
const Embedding& embedding_to_compare(const PreparedQuery& query);

/// The distance from `query` to each of `items`, as vectors of unit length. It is infinite for an item
/// without an embedding.
std::vector<double> embedding_distances(const Snapshot& snapshot, std::span<const ItemId> items,
                                        const Embedding& query, const Measure& measure);

}  // namespace bow
