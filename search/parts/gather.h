#pragma once

// From a ranking of items to the results that a user sees: photos, pages, and stretches of video.

#include "bow/search/score/ranking.h"

namespace bow {

/// The first `top` results of a ranking, without their paths. The tiles of a picture become one result, and
/// so do the frames of a stretch. `verifier` finds the rest of each match, and may be null if nothing is one.
std::vector<Result> gather_results(const Snapshot& snapshot, const Verifier* verifier,
                                   std::span<const Ranked> ranking, size_t top);

}  // namespace bow
