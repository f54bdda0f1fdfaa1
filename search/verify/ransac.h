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

/// The corners of the query projected into the photo, clockwise from the top left. The homography is first
/// refined to favour the most accurate inliers.
std::array<Point, 4> outline_of(const PlanarFit& plane, Extent query);

}  // namespace bow
