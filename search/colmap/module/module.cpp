#include "bow/search/colmap/module.h"

#include <opencv2/calib3d.hpp>

#include "bow/search/colmap/module/sqlite_database.h"

namespace bow::colmap {
namespace {

constexpr double kConfidence = 0.999;

cv::UsacParams usac(const Estimation& estimation) {
  cv::UsacParams settings;
  settings.confidence = kConfidence;
  settings.maxIterations = estimation.samples;
  settings.threshold = estimation.most_error;
  // PROSAC would stop early, with a model that fits only the best matches. Those often lie on one wall.
  settings.sampler = cv::SAMPLING_UNIFORM;
  return settings;
}

cv::Mat find_fundamental(const Estimation& given) {
  return cv::findFundamentalMat(given.from, given.to, given.is_inlier, usac(given));
}

cv::Mat find_homography(const Estimation& given) {
  return cv::findHomography(given.from, given.to, given.is_inlier, usac(given));
}

cv::Mat find_essential(const Estimation& given, cv::InputArray from_camera, cv::InputArray to_camera) {
  return cv::findEssentialMat(given.from, given.to, from_camera.getMat(), to_camera.getMat(), cv::noArray(),
                              cv::noArray(), given.is_inlier, usac(given));
}

}  // namespace
}  // namespace bow::colmap

extern "C" BOW_API const bow::colmap::ColmapModule bow_module{
    bow::colmap::open_sqlite_database, bow::colmap::find_fundamental, bow::colmap::find_homography,
    bow::colmap::find_essential};
