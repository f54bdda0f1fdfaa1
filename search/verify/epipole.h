#pragma once

// Epipolar geometry as a plane and parallax (Irani, Anandan and Cohen, 1999). A point off the plane lies on
// the line from where the plane would put it to one common point, the epipole.

#include "bow/search/verify/feature_matches.h"

namespace bow {

/// The matches that lie within `tolerance` of their epipolar lines, for the epipole that has most of them.
/// `matches` lie off the plane of `map`, and the most reliable come first.
std::vector<FeatureMatch> epipolar_inliers(const Homography& map, std::span<const FeatureMatch> matches,
                                           float tolerance);

}  // namespace bow
