#pragma once

#include "bow/search/evaluate.h"

namespace bow {

/// A self-contained page about an evaluation that was run with `options`. To set features and measures side
/// by side, it searches again for a sample of the queries with each of them.
std::string evaluation_page(const Index& index, const Evaluation& evaluation, const SearchOptions& options,
                            const Monitor& monitor = {});

}  // namespace bow
