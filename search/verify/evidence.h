#pragma once

#include <functional>

#include "bow/search/verify/feature_matches.h"

namespace bow {

/// One of two photos that are compared.
struct Side {
  /// They are seldom needed, and take time to gather.
  std::function<std::vector<PackedKeypoint>()> keypoints;
  Extent extent;
};

/// The number of inliers, discounted for what chance, a repeated pattern, a logo or a caption would explain.
/// `inlier_ratio` is the number of inliers divided by the feature count of the photo with fewer features.
float evidence_of(std::span<const FeatureMatch> inliers, float inlier_ratio, const Side& query,
                  const Side& photo);

}  // namespace bow
