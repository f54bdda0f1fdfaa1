#pragma once

#include "bow/search/verify/feature_matches.h"

namespace bow {

/// A map from the query to a photo, and the pairs that agree with it: at most one for each place in either.
struct PlanarFit {
  Homography map;
  std::vector<FeatureMatch> inliers;
};

/// Each of the best pairs proposes a similarity (Philbin and others, 2007), and the best supported are
/// refitted as homographies with a shrinking tolerance (Lebeda, Matas and Chum, 2012). Nothing is left to
/// chance.
PlanarFit fit_plane(std::span<const FeatureMatch> matches);

/// The corners of the query in the photo, clockwise from the top left, by the inliers that agree most
/// closely.
std::array<Point, 4> outline_of(const PlanarFit& plane, Extent query);

}  // namespace bow
