#pragma once

#include "bow/search/index.h"

namespace bow {

/// Searches for each of `paths`, with one answer for each file. It returns how many of the skipped ones are
/// among `named`, the queries as the user gave them. Index::search_all would also count those that came from
/// a folder.
size_t search_queries(const Index& index, std::span<const std::string> paths,
                      std::span<const std::string> named, SearchOptions options,
                      const std::function<void(Answer)>& deliver, const Monitor& monitor);

}  // namespace bow
