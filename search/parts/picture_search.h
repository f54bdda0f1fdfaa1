#pragma once

#include "bow/search/index_state.h"

namespace bow {

/// The results for one picture of a query, by the pipeline that the options choose.
std::vector<Result> search_picture(const Index& index, const PreparedQuery& query,
                                   std::span<const ItemId> candidates, const SearchOptions& options,
                                   const WordScorer& remote);

}  // namespace bow
