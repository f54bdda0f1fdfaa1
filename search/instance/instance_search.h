#pragma once

#include "bow/search/score/ranking.h"

namespace bow {

/// The later stages rerank this many photos, those with the best word scores.
constexpr size_t kPoolSize = 1000;

/// The default search, which finds the same object or place. It scores by visual words, then applies colour,
/// geometric verification and the match graph. It ranks up to `depth` items, and looks for matches until
/// `options.top` photos, pages or videos have one.
std::vector<Ranked> instance_search(const Snapshot& snapshot, const Verifier& verifier,
                                    std::span<const ItemId> candidates, const SearchOptions& options,
                                    size_t depth, const VariantScorer& score_words);

}  // namespace bow
