#pragma once

// A shelf or a sheet shows many things, each too small for the usual analysis. Such a query is searched for
// again, tile by tile.

#include "bow/search/result.h"
#include "bow/search/score/prepared_query.h"

namespace bow {

/// The tiles that are worth searching for, given the results for the whole query. They are those that an
/// index would give a large or long picture. An ordinary one has some only if several small things were found
/// on it, and fewer matches than were asked for.
std::vector<Analysis> query_tiles(const PreparedQuery& query, std::span<const Result> results, size_t top);

}  // namespace bow
