#pragma once

#include <opencv2/core.hpp>

#include "bow/search/colmap/camera.h"
#include "bow/search/colmap/matching.h"

namespace bow::colmap {

/// COLMAP's numbers for how two photos are related.
enum class Configuration {
  kDegenerate = 1,    ///< not at all
  kCalibrated = 2,    ///< by an essential matrix
  kUncalibrated = 3,  ///< by a fundamental matrix
  kPlanar = 4,        ///< by a homography, since they show a plane
  kPanoramic = 5,     ///< by a homography, since the camera only turned
  kWatermark = 7,     ///< only by a stamp near their borders
};

/// A pair needs this many inliers, as in COLMAP.
constexpr size_t kLeastInliers = 15;

/// The matrices take points of the first photo to the second. Those that were not found are zero.
struct PairGeometry {
  Configuration configuration = Configuration::kDegenerate;
  std::vector<Match> inliers = {};
  cv::Matx33d fundamental = {};
  cv::Matx33d essential = {};
  cv::Matx33d homography = {};
};

/// A photo's camera, and the places of its features in the stored raster.
struct View {
  Camera camera;
  std::vector<Point> points;
};

PairGeometry verify_pair(const View& first, const View& second, std::span<const Match> matches);

}  // namespace bow::colmap
