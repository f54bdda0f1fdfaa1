#pragma once

#include "bow/search/verify/feature_matches.h"

namespace bow {

/// A homography from the query to a photo, and its inliers: at most one for each position in either photo.
struct PlanarFit {
  Homography map;
  std::vector<FeatureMatch> inliers;
};

/// Deterministic RANSAC. Each of the best matches gives a similarity transform as a hypothesis (Philbin and
/// others, 2007). The best supported are refitted as homographies with a shrinking threshold (Lebeda, Matas
/// and Chum, 2012).
PlanarFit fit_plane(std::span<const FeatureMatch> matches);

/// The homography, refined to favour the most accurate inliers. It is affine if one of `corners`, which are
/// in the query, would otherwise lie near the horizon.
Homography polished_map(const PlanarFit& plane, std::span<const Point> corners);

}  // namespace bow
