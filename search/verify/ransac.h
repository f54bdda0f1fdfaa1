#pragma once

#include "bow/search/verify/feature_matches.h"

namespace bow {

/// The inlier threshold, as a share of the longest side, at a scale midway between those of the two photos.
constexpr float kTolerance = 0.015F;
/// Depth moves a point at most this many inlier thresholds from the dominant plane.
constexpr float kMostParallax = 13;

/// A homography from the query to a photo, and its inliers: at most one for each position in either photo.
struct PlanarFit {
  Homography map;
  std::vector<FeatureMatch> inliers;
};

/// Allows for perspective, which turns and scales a photo unevenly.
bool agree_in_angle_and_scale(const FeatureMatch& a, const FeatureMatch& b);

/// Deterministic RANSAC. Each of the best matches gives a similarity transform as a hypothesis (Philbin and
/// others, 2007). The best supported are refitted as homographies with a shrinking threshold (Lebeda, Matas
/// and Chum, 2012).
PlanarFit fit_plane(std::span<const FeatureMatch> matches, size_t most_hypotheses);

/// How the query lies in a photo. A flat thing has one plane, and a scene with depth has several.
struct TwoViewGeometry {
  /// The squared error of `match` under a map, in units of the inlier threshold.
  float error_of(const FeatureMatch& match, const Homography& map) const {
    return squared_gap(map(match.from), match.to) / (kTolerance * kTolerance * scale);
  }
  /// Whether it turns and scales as the dominant plane does.
  bool is_compatible(const FeatureMatch& match) const {
    return agree_in_angle_and_scale(match, planes[0].inliers[0]);
  }
  size_t inliers() const;

  std::vector<PlanarFit> planes;  ///< the dominant one comes first; there are none if nothing fits
  float scale = 1;                ///< from the query to the photo, in the middle of the dominant plane
};

/// Fits the dominant plane, and then further planes to the matches that parallax has moved off it.
TwoViewGeometry fit_planes(std::span<const FeatureMatch> matches);

/// The homography, refined to favour the most accurate inliers. It is affine if one of `corners`, which are
/// in the query, would otherwise lie near the horizon.
Homography polished_map(const PlanarFit& plane, std::span<const Point> corners);

}  // namespace bow
