#include "bow/search/verify/evidence.h"

#include <algorithm>
#include <cmath>

namespace bow {
namespace {

/// Inliers with at least this coverage count in full.
constexpr float kFullCoverage = 0.4F;
// An inlier counts nothing at the first cosine, and in full from the second.
constexpr float kChanceCosine = 0.25F;
constexpr float kSureCosine = 0.65F;

/// How widely the matches spread in one photo: the square root of the area that they cover, relative to
/// points spread evenly over the frame.
float coverage_of(std::span<const FeatureMatch> matches, Point FeatureMatch::*side, Extent extent) {
  const auto mean = [&](const auto& of) {
    double sum = 0;
    for (const FeatureMatch& match : matches) sum += of(double{(match.*side).x}, double{(match.*side).y});
    return sum / static_cast<double>(matches.size());
  };
  const double mx = mean([](double x, double) { return x; });
  const double my = mean([](double, double y) { return y; });
  const double xx = mean([&](double x, double) { return (x - mx) * (x - mx); });
  const double yy = mean([&](double, double y) { return (y - my) * (y - my); });
  const double xy = mean([&](double x, double y) { return (x - mx) * (y - my); });
  return static_cast<float>(
      std::sqrt(std::sqrt(std::max(0.0, xx * yy - xy * xy)) * 12 / (extent.width * extent.height)));
}

/// Counts the inliers, discounting distant signatures, ambiguous matches and low coverage. The count is at
/// most the number of distinct words.
float weighted_count(std::span<const FeatureMatch> inliers, float coverage) {
  float sum = 0;
  std::vector<WordId> words;
  for (const FeatureMatch& match : inliers) {
    const float similarity =
        std::clamp((match.cosine - kChanceCosine) / (kSureCosine - kChanceCosine), 0.0F, 1.0F);
    sum += similarity / std::sqrt(static_cast<float>(match.ambiguity));
    words.push_back(match.word);
  }
  std::sort(words.begin(), words.end());
  const auto distinct_words = static_cast<float>(std::unique(words.begin(), words.end()) - words.begin());
  // Points along a line or in a tiny spot have almost no coverage.
  return std::min(sum, distinct_words) * std::min(1.0F, coverage / kFullCoverage);
}

/// Whether most inliers have the same coordinates in both photos.
bool are_at_same_position(std::span<const FeatureMatch> inliers) {
  constexpr float kSamePositionTolerance = 0.003F;
  return 2 * std::ranges::count_if(inliers,
                                   [](const FeatureMatch& match) {
                                     return std::hypot(match.from.x - match.to.x, match.from.y - match.to.y) <
                                            kSamePositionTolerance;
                                   }) >
         std::ssize(inliers);
}

/// Whether most of the points lie in a narrow horizontal or vertical strip, as a line or two of text does.
bool lie_in_a_strip(std::span<const FeatureMatch> inliers, Point FeatureMatch::*side) {
  constexpr float kStripWidth = 0.06F;
  const size_t most = inliers.size() * 7 / 10;
  std::vector<float> values(inliers.size());
  for (const auto axis : {&Point::x, &Point::y}) {
    std::ranges::transform(inliers, values.begin(),
                           [&](const FeatureMatch& match) { return match.*side.*axis; });
    std::ranges::sort(values);
    for (size_t i = 0; i + most < values.size(); ++i) {
      if (values[i + most] - values[i] < kStripWidth) return true;
    }
  }
  return false;
}

/// Whether the photos have little in common but a logo, stamp or watermark. A logo or stamp is tiny in both.
/// A watermark may be larger, but has the same position in both. Either accounts for a small share of the
/// features, unlike an object on a blank background.
bool is_shared_mark(std::span<const FeatureMatch> inliers, float coverage, float inlier_ratio) {
  constexpr float kLogoCoverage = 0.15F;
  return inlier_ratio < 0.25F && coverage < (are_at_same_position(inliers) ? kFullCoverage : kLogoCoverage);
}

/// Whether two photos agree only in a caption, or in a fixed border or backdrop: at least one has features in
/// its centre, but almost no inliers lie there.
bool is_shared_border(std::span<const FeatureMatch> inliers, float inlier_ratio, const Side& query,
                      const Side& photo) {
  const auto is_central = [](Point point, Extent extent) {
    return std::abs(point.x / extent.width - 0.5F) < 0.25F &&
           std::abs(point.y / extent.height - 0.5F) < 0.25F;
  };
  const auto agreeing = std::ranges::count_if(inliers, [&](const FeatureMatch& match) {
    return is_central(match.from, query.extent) || is_central(match.to, photo.extent);
  });
  // Allow a few central inliers: collinear points constrain a homography so little that it can fit a stray
  // match.
  if (inlier_ratio > 0.6F || agreeing > std::min<ptrdiff_t>(1 + std::ssize(inliers) / 25, 3)) return false;
  const auto has_detail = [&](const Side& side) {
    const auto central = [&](PackedKeypoint keypoint) {
      return is_central(side.extent(keypoint), side.extent);
    };
    const std::vector<PackedKeypoint> keypoints = side.keypoints();
    return 10 * std::ranges::count_if(keypoints, central) > std::ssize(keypoints);
  };
  return (are_at_same_position(inliers) ||
          (lie_in_a_strip(inliers, &FeatureMatch::from) && lie_in_a_strip(inliers, &FeatureMatch::to))) &&
         (has_detail(query) || has_detail(photo));
}

}  // namespace

float evidence_of(std::span<const FeatureMatch> inliers, float inlier_ratio, const Side& query,
                  const Side& photo) {
  const float coverage = std::max(coverage_of(inliers, &FeatureMatch::from, query.extent),
                                  coverage_of(inliers, &FeatureMatch::to, photo.extent));
  const float evidence = weighted_count(inliers, coverage);
  const bool trivial = evidence > 1 && (is_shared_mark(inliers, coverage, inlier_ratio) ||
                                        is_shared_border(inliers, inlier_ratio, query, photo));
  return trivial ? 1 : evidence;
}

}  // namespace bow
