#include "bow/search/verify/significance.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace bow {
namespace {

/// An inlier counts little unless chance would give far fewer than this many like it.
constexpr float kExpectedByChance = 3;
/// The patches of two features overlap up to this many sigmas apart.
constexpr float kPatchReach = 8;
/// An inlier counts half if its change of scale is this many octaves from that of its plane.
constexpr float kScaleDeviation = 0.5F;
/// A further plane is a further hypothesis, so its inliers count less.
constexpr float kFurtherPlaneWeight = 0.5F;
/// Only this many of a plane's inliers are weighed one by one, the best.
constexpr size_t kMostWeighed = 32;

/// How many of the matches that turn and scale rightly, but miss the dominant plane, have a given cosine or
/// more.
class Outliers {
 public:
  Outliers(const TwoViewGeometry& geometry, std::span<const FeatureMatch> matches) {
    for (const FeatureMatch& match : matches) {
      if (geometry.is_compatible(match) && geometry.error_of(match, geometry.planes[0].map) > 1)
        ++counts_[bin(match)];
    }
    std::partial_sum(counts_.begin(), counts_.end(), counts_.begin());
  }

  float as_good_as(const FeatureMatch& match) const { return counts_[bin(match)]; }

 private:
  static constexpr int kBins = 40;
  static int bin(const FeatureMatch& match) {
    return std::clamp(static_cast<int>((1 - match.cosine) * kBins), 0, kBins - 1);
  }

  std::array<float, kBins> counts_{};
};

/// The number of inliers that say what this one says, since their patches overlap or they repeat its word.
float redundancy_of(const FeatureMatch& inlier, std::span<const FeatureMatch> inliers,
                    std::span<const float> sigmas) {
  const float reach = kPatchReach * kPatchReach * PackedKeypoint::sigma_of(inlier.query_scale_step);
  float overlapping = 0;
  float repeats = 0;
  for (size_t i = 0; i < inliers.size(); ++i) {
    const float nearness =
        std::max(0.0F, 1 - squared_gap(inlier.from, inliers[i].from) / (reach * sigmas[i]));
    overlapping += nearness * nearness;
    repeats += static_cast<float>(inliers[i].word == inlier.word);
  }
  return overlapping * std::sqrt(repeats);
}

}  // namespace

float significance_of(const TwoViewGeometry& geometry, const TentativeMatches& matches) {
  if (geometry.planes.empty()) return 0;
  const auto weighed_of = [](const PlanarFit& plane) {
    return std::span(plane.inliers).first(std::min(kMostWeighed, plane.inliers.size()));
  };
  std::vector<FeatureMatch> weighed;
  std::vector<float> sigmas;
  for (const PlanarFit& plane : geometry.planes) {
    for (const FeatureMatch& inlier : weighed_of(plane)) {
      weighed.push_back(inlier);
      sigmas.push_back(PackedKeypoint::sigma_of(inlier.query_scale_step));
    }
  }
  const Outliers outliers(geometry, matches.all);
  float significance = 0;
  for (const PlanarFit& plane : geometry.planes) {
    float sum = 0;
    for (const FeatureMatch& inlier : weighed_of(plane)) {
      const float scale = std::sqrt(std::max(1e-6F, plane.map.area_scale(inlier.from)));
      const float area = std::max(matches.photo.area(), matches.query.area() * scale * scale);
      const float expected = (outliers.as_good_as(inlier) + 1) * std::numbers::pi_v<float> * kTolerance *
                             kTolerance * scale / area;
      const float scale_error =
          (static_cast<float>(inlier.scale_steps) / PackedKeypoint::kScaleStepsPerOctave - std::log2(scale)) /
          kScaleDeviation;
      sum += std::log1p(kExpectedByChance / expected) / (1 + scale_error * scale_error) /
             redundancy_of(inlier, weighed, sigmas);
    }
    // The other inliers add less and less, since ever more of their patches overlap.
    const float growth =
        std::sqrt(static_cast<float>(plane.inliers.size()) / static_cast<float>(weighed_of(plane).size()));
    significance += sum * growth * (&plane == geometry.planes.data() ? 1 : kFurtherPlaneWeight);
  }
  return significance;
}

}  // namespace bow
