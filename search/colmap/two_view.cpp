#include "bow/search/colmap/two_view.h"

#include <algorithm>
#include <cmath>

#include "bow/base/support/median.h"
#include "bow/extract/modules/module.h"
#include "bow/search/colmap/module.h"

namespace bow::colmap {
namespace {

// COLMAP's defaults.
constexpr double kMostError = 4;  // pixels
constexpr double kLeastShareOfEssential = 0.95;
constexpr double kLeastShareOfPlane = 0.8;
constexpr double kLeastShareOfWatermark = 0.7;
constexpr double kWatermarkBorder = 0.1;  // of the diagonal

/// These find a fundamental matrix that explains about 40% of the matches.
constexpr int kMostSamples = 2000;
/// A model that must explain most of the matches needs far fewer.
constexpr int kSamplesOfAMajority = 30;

using Points = std::vector<cv::Point2d>;

/// Matches with their places in both photos.
struct Correspondences {
  size_t size() const { return matches.size(); }

  Correspondences where(const cv::Mat& mask) const {
    Correspondences kept;
    for (size_t i = 0; i < mask.total(); ++i) {
      if (mask.data[i] == 0) continue;
      kept.matches.push_back(matches[i]);
      kept.from.push_back(from[i]);
      kept.to.push_back(to[i]);
    }
    return kept;
  }

  std::vector<Match> matches;
  Points from;
  Points to;
};

/// The calibration matrix, with the focal lengths multiplied by `zoom`.
cv::Matx33d calibration(const Camera& camera, double zoom = 1) {
  const auto [fx, fy, cx, cy] = camera.intrinsics();
  return {zoom * fx, 0, cx, 0, zoom * fy, cy, 0, 0, 1};
}

/// Where a pinhole camera would show a feature. Epipolar lines are straight only there.
cv::Point2d pinhole_point(const View& view, uint32_t feature) {
  const cv::Point2d point(view.points[feature].x, view.points[feature].y);
  if (!view.camera.is_fisheye()) return point;
  constexpr double kWidestAngle = 1.5;
  const auto [fx, fy, cx, cy] = view.camera.intrinsics();
  const cv::Point2d centre(cx, cy);
  const cv::Point2d offset = point - centre;
  const double angle = std::clamp(std::hypot(offset.x / fx, offset.y / fy), 1e-9, kWidestAngle);
  return centre + offset * (std::tan(angle) / angle);
}

/// Whether so many inliers would hardly arise among random matches (Moisan and Stival, 2004).
bool is_beyond_chance(size_t inliers, size_t matches, Size size) {
  constexpr size_t kSample = 7;
  const double near_a_line = 2 * kMostError * std::hypot(size.width, size.height) / size.width / size.height;
  // The logarithm of the expected number of such sets, given a sample: C(n, k) * C(k, 7) * p ^ (k - 7).
  double expected = 0;
  for (size_t i = 0; i < inliers; ++i) {
    const auto left = static_cast<double>(matches - i);
    expected += i < kSample ? std::log(left / static_cast<double>(i + 1))
                            : std::log(left * near_a_line / static_cast<double>(i + 1 - kSample));
  }
  return expected < 0;
}

bool is_watermark(const Correspondences& inliers, const Camera& first, const Camera& second) {
  const auto is_near_border = [](cv::Point2d point, const Camera& camera) {
    const double border = kWatermarkBorder * std::hypot(camera.size.width, camera.size.height);
    return std::min({point.x, point.y, camera.size.width - point.x, camera.size.height - point.y}) < border;
  };
  std::vector<double> across;
  std::vector<double> down;
  for (size_t i = 0; i < inliers.size(); ++i) {
    across.push_back(inliers.to[i].x - inliers.from[i].x);
    down.push_back(inliers.to[i].y - inliers.from[i].y);
  }
  const cv::Point2d shift(median_of(across), median_of(down));
  double stamped = 0;
  for (size_t i = 0; i < inliers.size(); ++i) {
    if (is_near_border(inliers.from[i], first) && is_near_border(inliers.to[i], second) &&
        cv::norm(inliers.to[i] - inliers.from[i] - shift) <= kMostError)
      ++stamped;
  }
  return stamped >= kLeastShareOfWatermark * static_cast<double>(inliers.size());
}

/// Whether a turn of the camera alone maps the points as `homography` does, for some likely focal lengths.
bool is_rotation(const cv::Matx33d& homography, const Points& from, const Camera& first,
                 const Camera& second) {
  constexpr size_t kMostPoints = 24;
  constexpr int kSteps = 100;
  Points points;
  for (size_t i = 0; i < kMostPoints; ++i) points.push_back(from[i * from.size() / kMostPoints]);
  Points mapped;
  cv::perspectiveTransform(points, mapped, homography);
  // A focal length from EXIF is rounded, and changes with the focus.
  const double doubt = first.is_calibrated ? 1.2 : 3.5;
  Points turned;
  for (int step = -kSteps; step <= kSteps; ++step) {
    const double factor = std::pow(doubt, 1.0 * step / kSteps);
    const cv::Matx33d before = calibration(first, factor);
    const cv::Matx33d after = calibration(second, factor);
    cv::Matx33d left;
    cv::Matx33d right;
    cv::Matx31d values;
    cv::SVD::compute(after.inv() * homography * before, values, left, right);
    cv::perspectiveTransform(points, turned, after * left * right * before.inv());
    if (cv::norm(turned, mapped) <= kMostError / 2 * std::sqrt(points.size())) return true;
  }
  return false;
}

/// The essential matrix, if the focal lengths are known and agree with the matches.
std::optional<cv::Matx33d> essential_matrix(const Correspondences& inliers, const Camera& first,
                                            const Camera& second) {
  if (!first.is_calibrated || !second.is_calibrated) return std::nullopt;
  cv::Mat mask;
  const cv::Mat essential = load_module<ColmapModule>().find_essential(
      {inliers.from, inliers.to, kSamplesOfAMajority, kMostError, mask}, calibration(first),
      calibration(second));
  if (essential.empty() ||
      cv::countNonZero(mask) < kLeastShareOfEssential * static_cast<double>(inliers.size()))
    return std::nullopt;
  return cv::Matx33d(essential);
}

}  // namespace

PairGeometry verify_pair(const View& first, const View& second, std::span<const Match> matches) {
  if (matches.size() < kLeastInliers) return {};
  Correspondences all{{matches.begin(), matches.end()}, {}, {}};
  for (const Match& match : matches) {
    all.from.push_back(pinhole_point(first, match[0]));
    all.to.push_back(pinhole_point(second, match[1]));
  }

  PairGeometry geometry;
  cv::Mat mask;
  Correspondences epipolar;
  if (const cv::Mat found =
          load_module<ColmapModule>().find_fundamental({all.from, all.to, kMostSamples, kMostError, mask});
      !found.empty()) {
    geometry.fundamental = cv::Matx33d(found);
    epipolar = all.where(mask);
  }
  // Points that lie exactly on a plane fix no fundamental matrix, so the plane is looked for among all
  // matches.
  Correspondences planar;
  if (const cv::Mat found = load_module<ColmapModule>().find_homography(
          {all.from, all.to, epipolar.size() < kLeastInliers ? kMostSamples : kSamplesOfAMajority, kMostError,
           mask});
      !found.empty()) {
    geometry.homography = cv::Matx33d(found);
    planar = all.where(mask);
  }
  const Correspondences& inliers = planar.size() > epipolar.size() ? planar : epipolar;
  if (inliers.size() < kLeastInliers || !is_beyond_chance(inliers.size(), all.size(), second.camera.size))
    return {};

  geometry.inliers = inliers.matches;
  const std::optional<cv::Matx33d> essential = essential_matrix(inliers, first.camera, second.camera);
  geometry.essential = essential.value_or(cv::Matx33d());
  if (is_watermark(inliers, first.camera, second.camera)) {
    geometry.configuration = Configuration::kWatermark;
  } else if (static_cast<double>(planar.size()) > kLeastShareOfPlane * static_cast<double>(inliers.size())) {
    geometry.configuration = is_rotation(geometry.homography, planar.from, first.camera, second.camera)
                                 ? Configuration::kPanoramic
                                 : Configuration::kPlanar;
  } else {
    geometry.configuration = essential ? Configuration::kCalibrated : Configuration::kUncalibrated;
  }
  return geometry;
}

}  // namespace bow::colmap
