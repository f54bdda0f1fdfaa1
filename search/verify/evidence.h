#pragma once

#include "bow/search/verify/feature_matches.h"

namespace bow {

/// One of two photos that are compared.
struct Side {
  const LocalFeatures& layout;
  Extent extent;
};

/// The number of inliers, less what chance, a pattern, a logo or a caption would explain. `share` is that
/// number over the features of whichever photo has fewer.
float evidence_of(std::span<const FeatureMatch> inliers, float inlier_ratio, Side query, Side photo);

}  // namespace bow
