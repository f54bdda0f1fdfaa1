#include "bow/search/verify/ransac.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numbers>

#include "bow/base/support/buckets.h"

namespace bow {
namespace {

/// Each of this many best matches gives one hypothesis, a similarity transform. At most kRefitted of those
/// are refined, and each needs kLeastSupport matches that agree with it.
constexpr size_t kMostHypotheses = 48;
constexpr size_t kRefitted = 3;
constexpr size_t kLeastSupport = 3;
// How far a match's rotation and scale change may differ from the hypothesis, in PackedKeypoint steps: about
// 30 degrees and a factor of 1.6.
constexpr int kAngleSlack = 5;
constexpr int kScaleSlack = 4;

// One match gives only a rough angle and scale, so the error allowed for its hypothesis grows at this rate
// with the distance from that match.
constexpr float kDrift = 0.25F;

/// A further plane has this many inliers.
constexpr size_t kLeastInliersOfAPlane = 4;
constexpr size_t kMostPlanes = 4;

float scale_of(const FeatureMatch& match) {
  return std::exp2(static_cast<float>(match.scale_steps) / PackedKeypoint::kScaleStepsPerOctave);
}

size_t angle_bin(int angle_steps) { return static_cast<unsigned>(angle_steps) % PackedKeypoint::kAngleSteps; }

/// The matches that agree with the similarity transform of `seed`, each weighted by its inverse expected
/// squared error.
std::span<const WeightedPoints> support_of(const FeatureMatch& seed, std::span<const FeatureMatch> matches,
                                           const Buckets& by_angle, std::vector<WeightedPoints>& buffer) {
  const float scale = scale_of(seed);
  const float angle =
      static_cast<float>(seed.angle_steps) * 2 * std::numbers::pi_v<float> / PackedKeypoint::kAngleSteps;
  const float cos = scale * std::cos(angle);
  const float sin = scale * std::sin(angle);
  buffer.resize(matches.size() + 1);
  size_t count = 0;
  // The matches within the angle slack are one contiguous range of by_angle, which may wrap around.
  size_t at = by_angle.starts[angle_bin(seed.angle_steps - kAngleSlack)];
  size_t end = by_angle.starts[angle_bin(seed.angle_steps + kAngleSlack) + 1];
  for (end += end <= at ? matches.size() : 0; at < end; ++at) {
    const FeatureMatch& match = matches[by_angle.members[at < matches.size() ? at : at - matches.size()]];
    const float dx = match.from.x - seed.from.x;
    const float dy = match.from.y - seed.from.y;
    const float error =
        squared_gap({seed.to.x + cos * dx - sin * dy, seed.to.y + sin * dx + cos * dy}, match.to);
    const float allowed =
        kTolerance * kTolerance * scale + kDrift * kDrift * scale * scale * (dx * dx + dy * dy);
    buffer[count] = {match.from, match.to, 9 / allowed};
    count += static_cast<size_t>(error <= allowed) &
             static_cast<size_t>(std::abs(match.scale_steps - seed.scale_steps) <= kScaleSlack);
  }
  return std::span(buffer).first(count);
}

/// The cells of a grid over one photo that already hold an inlier.
class OccupiedCells {
 public:
  bool operator[](Point p) const { return cells_[cell(p)]; }
  void take(Point p) { cells_[cell(p)] = true; }

 private:
  static constexpr size_t kSide = 256;
  static size_t cell(Point p) {
    return static_cast<size_t>(p.y * kSide) % kSide * kSide + static_cast<size_t>(p.x * kSide) % kSide;
  }
  std::bitset<kSide * kSide> cells_;
};

std::vector<FeatureMatch> inliers_of(const Homography& map, const FeatureMatch& seed,
                                     std::span<const FeatureMatch> matches, float allowed) {
  std::vector<FeatureMatch> inliers;
  OccupiedCells from;
  OccupiedCells to;
  for (const FeatureMatch& match : matches) {
    if (!(squared_gap(map(match.from), match.to) <= allowed) || !agree_in_angle_and_scale(match, seed))
      continue;
    if (map.depth(match.from) <= 0 || from[match.from] || to[match.to]) continue;
    from.take(match.from);
    to.take(match.to);
    inliers.push_back(match);
  }
  return inliers;
}

/// Cauchy weights, so that a match near the inlier threshold has little influence on the fit.
std::vector<WeightedPoints> weighted_inliers(const PlanarFit& plane, float variance) {
  std::vector<WeightedPoints> weighted;
  for (const FeatureMatch& match : plane.inliers) {
    weighted.push_back({match.from, match.to, 1 / (variance + squared_gap(plane.map(match.from), match.to))});
  }
  return weighted;
}

std::optional<Homography> fit(std::span<const WeightedPoints> matches, float scale) {
  // With fewer matches, the perspective terms would overfit chance matches.
  constexpr size_t kMatchesForPerspective = 10;
  return fit_homography(matches, 0.2 * scale, matches.size() < kMatchesForPerspective ? 0.01 : 0.3);
}

/// Local optimisation: alternately fits a homography and collects its inliers, with a shrinking threshold.
PlanarFit refit(const FeatureMatch& seed, std::vector<WeightedPoints> support,
                std::span<const FeatureMatch> matches) {
  const float scale = scale_of(seed);
  PlanarFit plane;
  for (const float slack : {3.0F, 2.0F, 2.0F, 1.5F, 1.0F}) {
    const auto map = fit(support, scale);
    // The map's scale must roughly agree with the seed's. This also rules out degenerate and mirroring maps.
    const float change = map ? map->area_scale(seed.from) / (scale * scale) : 0;
    if (!(change > 0.3F && change < 3.3F)) return {};
    const float allowed = slack * slack * kTolerance * kTolerance * scale;
    plane = {*map, inliers_of(*map, seed, matches, allowed)};
    if (plane.inliers.size() < kLeastSupport) return {};
    support = weighted_inliers(plane, allowed / 16);
  }
  return plane;
}

}  // namespace

bool agree_in_angle_and_scale(const FeatureMatch& a, const FeatureMatch& b) {
  constexpr int kExtraSlack = 2;
  return angle_bin(a.angle_steps - b.angle_steps + kAngleSlack + kExtraSlack) <=
             size_t{2} * (kAngleSlack + kExtraSlack) &&
         std::abs(a.scale_steps - b.scale_steps) <= kScaleSlack + kExtraSlack;
}

PlanarFit fit_plane(std::span<const FeatureMatch> matches, size_t most_hypotheses) {
  const Buckets by_angle(matches.size(), PackedKeypoint::kAngleSteps,
                         [&](size_t i) { return angle_bin(matches[i].angle_steps); });
  std::vector<WeightedPoints> buffer;
  std::vector<std::pair<ptrdiff_t, size_t>> hypotheses;
  for (size_t seed = 0; seed < std::min(most_hypotheses, matches.size()); ++seed) {
    const auto support = support_of(matches[seed], matches, by_angle, buffer);
    if (support.size() >= kLeastSupport) hypotheses.emplace_back(-std::ssize(support), seed);
    if (seed >= 4 && 2 * support.size() > matches.size()) break;
  }
  std::sort(hypotheses.begin(), hypotheses.end());
  PlanarFit best;
  size_t tried = 0;
  for (const auto& [negated_support, index] : hypotheses) {
    if (tried == kRefitted || -negated_support <= std::ssize(best.inliers) / 2) break;
    const FeatureMatch& seed = matches[index];
    if (!best.inliers.empty() &&
        squared_gap(best.map(seed.from), seed.to) <= kTolerance * kTolerance * scale_of(seed))
      continue;
    ++tried;
    const auto support = support_of(seed, matches, by_angle, buffer);
    PlanarFit plane = refit(seed, {support.begin(), support.end()}, matches);
    if (plane.inliers.size() > best.inliers.size()) best = std::move(plane);
  }
  return best;
}

size_t TwoViewGeometry::inliers() const {
  size_t count = 0;
  for (const PlanarFit& plane : planes) count += plane.inliers.size();
  return count;
}

TwoViewGeometry fit_planes(std::span<const FeatureMatch> matches) {
  TwoViewGeometry geometry{{fit_plane(matches, kMostHypotheses)}};
  const Homography dominant = geometry.planes[0].map;
  const size_t inliers = geometry.inliers();
  if (inliers == 0) return {};
  Point middle;
  for (const FeatureMatch& match : geometry.planes[0].inliers) {
    middle.x += match.from.x / static_cast<float>(inliers);
    middle.y += match.from.y / static_cast<float>(inliers);
  }
  geometry.scale = std::sqrt(std::max(1e-6F, dominant.area_scale(middle)));
  if (inliers < kLeastInliersOfAPlane) return geometry;

  std::vector<FeatureMatch> rest;
  std::ranges::copy_if(matches, std::back_inserter(rest), [&](const FeatureMatch& match) {
    return geometry.is_compatible(match) &&
           geometry.error_of(match, dominant) <= kMostParallax * kMostParallax;
  });
  while (geometry.planes.size() < kMostPlanes) {
    std::erase_if(rest, [&](const FeatureMatch& match) {
      return geometry.error_of(match, geometry.planes.back().map) <= 1;
    });
    PlanarFit plane = fit_plane(rest, kMostHypotheses / 3);
    if (plane.inliers.size() < kLeastInliersOfAPlane) break;
    geometry.planes.push_back(std::move(plane));
  }
  return geometry;
}

Homography polished_map(const PlanarFit& plane, std::span<const Point> corners) {
  PlanarFit polished = plane;
  const float scale = scale_of(plane.inliers.front());
  std::vector<WeightedPoints> matches;
  for (const float deviation : {0.003F, 0.002F, 0.001F, 0.001F}) {
    matches = weighted_inliers(polished, deviation * deviation * scale);
    polished.map = fit(matches, scale).value_or(polished.map);
  }
  // A corner near or beyond the horizon has no usable projection, so fall back to an affine map.
  constexpr float kLeastDepth = 0.2F;
  if (std::any_of(corners.begin(), corners.end(),
                  [&](Point corner) { return polished.map.depth(corner) < kLeastDepth; })) {
    polished.map = fit_homography(matches, scale, 1e-6).value_or(polished.map);
  }
  return polished.map;
}

}  // namespace bow
