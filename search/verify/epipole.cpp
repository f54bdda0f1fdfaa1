#include "bow/search/verify/epipole.h"

#include <algorithm>
#include <opencv2/core.hpp>

namespace bow {
namespace {

constexpr size_t kHypotheses = 40;
/// A hypothesis is judged on this many matches.
constexpr size_t kMostJudged = 200;
/// Any two lines meet, and a few more may pass there by chance.
constexpr size_t kLeastInliers = 6;

/// A match's place in the photo, and the place where the plane would put it.
struct Parallax {
  cv::Vec3f line() const { return on_plane.cross(seen); }
  bool points_at(const cv::Vec3f& epipole, float tolerance) const {
    const cv::Vec3f epipolar = on_plane.cross(epipole);
    const float offset = epipolar.dot(seen);
    return offset * offset < tolerance * tolerance * (epipolar[0] * epipolar[0] + epipolar[1] * epipolar[1]);
  }

  cv::Vec3f on_plane;
  cv::Vec3f seen;
};

}  // namespace

std::vector<FeatureMatch> epipolar_inliers(const Homography& map, std::span<const FeatureMatch> matches,
                                           float tolerance) {
  std::vector<Parallax> all;
  for (const FeatureMatch& match : matches)
    all.push_back({{map(match.from).x, map(match.from).y, 1}, {match.to.x, match.to.y, 1}});
  const auto judged = std::span(all).first(std::min(kMostJudged, all.size()));
  cv::Vec3f best;
  size_t most = 0;
  for (size_t i = 0; i < kHypotheses && i + 1 < judged.size(); ++i) {
    // The matches are in no spatial order, so two that follow each other are as good as a random pair.
    const cv::Vec3f epipole = cv::normalize(judged[i].line().cross(judged[i + 1].line()));
    const auto support = static_cast<size_t>(std::ranges::count_if(
        judged, [&](const Parallax& parallax) { return parallax.points_at(epipole, tolerance); }));
    if (support <= most) continue;
    most = support;
    best = epipole;
  }
  std::vector<FeatureMatch> inliers;
  for (size_t i = 0; i < all.size() && most >= kLeastInliers; ++i) {
    if (all[i].points_at(best, tolerance)) inliers.push_back(matches[i]);
  }
  return inliers;
}

}  // namespace bow
