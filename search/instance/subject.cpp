#include "bow/search/instance/subject.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "bow/search/verify/polygon.h"

namespace bow {
namespace {

/// The subject's features must match at this share of the rate of all features.
constexpr float kLeastRelativeRate = 0.8F;
/// That rate may ask nothing of a small subject, so one in this many of its features must match in any case,
/// up to kFewInliers. Only a subject that is too far away to be seen needs none.
constexpr float kFeaturesPerInlier = 5;
constexpr float kFewInliers = 3;

std::vector<Point> hull_of(const std::vector<cv::Point2f>& points) {
  std::vector<cv::Point2f> corners;
  if (!points.empty()) cv::convexHull(points, corners);
  std::vector<Point> hull;
  hull.reserve(corners.size());
  for (const cv::Point2f& corner : corners) hull.push_back({corner.x, corner.y});
  return hull;
}

}  // namespace

Subject subject_of(const Alignment& alignment, Rect area) {
  std::vector<cv::Point2f> points;
  for (const Correspondence& inlier : alignment.inliers) points.emplace_back(inlier.photo.x, inlier.photo.y);
  return {alignment.projection(corners_of(area)), hull_of(points)};
}

SubjectFeatures::SubjectFeatures(Subject subject, const QueryTerms& photo) : subject_(std::move(subject)) {
  const Size size = photo.size;
  for (const PackedKeypoint keypoint : photo.keypoints) {
    const Point point{keypoint.x() * static_cast<float>(size.width),
                      keypoint.y() * static_cast<float>(size.height)};
    features_.push_back({point, keypoint.scale_step(), contains(subject_.hull, point)});
    on_subject_ += static_cast<size_t>(features_.back().on_subject);
  }
}

float SubjectFeatures::share() const {
  return static_cast<float>(on_subject_) / static_cast<float>(std::max<size_t>(features_.size(), 1));
}

Sighting SubjectFeatures::sighting(const Alignment& link, Size size) const {
  // A feature could have matched if it falls within the other photo, and is not too fine to be seen there.
  // Nearly all inliers are as coarse as `finest`. Rates are compared from the median up, where they depend
  // less on the scale.
  std::vector<int> scales = link.scale_steps;
  std::ranges::sort(scales);
  const int finest = scales[scales.size() / 10];
  const int median = scales[scales.size() / 2];
  struct Counts {
    float coarse = 0;
    float coarse_on_subject = 0;
    float on_subject = 0;
  };
  const auto count = [&](Counts& counts, int scale_step, bool on_subject) {
    counts.coarse += static_cast<float>(scale_step >= median);
    counts.coarse_on_subject += static_cast<float>(on_subject && scale_step >= median);
    counts.on_subject += static_cast<float>(on_subject && scale_step >= finest);
  };
  Counts possible;
  std::vector<cv::Point2f> visible;
  const cv::Rect2f frame(0, 0, static_cast<float>(size.width), static_cast<float>(size.height));
  for (const Feature& feature : features_) {
    const Point point = link.projection(feature.point);
    if (!frame.contains(cv::Point2f{point.x, point.y})) continue;
    if (feature.on_subject) visible.emplace_back(point.x, point.y);
    count(possible, feature.scale_step, feature.on_subject);
  }
  Counts matched;
  for (size_t i = 0; i < link.inliers.size(); ++i)
    count(matched, link.scale_steps[i], contains(subject_.hull, link.inliers[i].query));

  const float by_rate =
      kLeastRelativeRate * matched.coarse / std::max(possible.coarse, 1.0F) * possible.coarse_on_subject;
  const float at_least = std::min(kFewInliers, possible.on_subject / kFeaturesPerInlier);
  const float share =
      static_cast<float>(visible.size()) / static_cast<float>(std::max<size_t>(on_subject_, 1));
  return {.subject = {link.projection(subject_.outline), hull_of(visible), subject_.visible * share},
          .agrees =
              matched.coarse_on_subject >= std::floor(by_rate) && matched.on_subject >= std::floor(at_least),
          .absent = matched.on_subject == 0 && std::max(by_rate, at_least) >= kFewInliers,
          .seen = matched.on_subject >= kFewInliers};
}

}  // namespace bow
