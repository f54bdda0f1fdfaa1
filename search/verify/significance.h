#pragma once

// The first question about a pair: could its inliers be chance?

#include "bow/search/verify/ransac.h"

namespace bow {

/// How surprising the inliers would be between unrelated photos, in nats. This is an a-contrario measure
/// (Moisan and Stival, 2004): each inlier is weighed against the tentative matches that are as good and yet
/// fall elsewhere.
float significance_of(const TwoViewGeometry& geometry, const TentativeMatches& matches);

}  // namespace bow
