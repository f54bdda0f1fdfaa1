#include "bow/search/verify/ransac.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numbers>

#include "bow/base/support/buckets.h"

namespace bow {
namespace {

constexpr size_t kProposals = 48;
constexpr size_t kRefitted = 3;
constexpr size_t kLeastSupport = 3;
// How far a pair's own change of angle and scale may be from the proposal's: about 30 degrees and 1.6 times.
constexpr int kAngleSlack = 5;
constexpr int kScaleSlack = 4;
// Errors are measured midway between the scales of the two photos, in longest sides.
constexpr float kTolerance = 0.015F;
// One pair's angle and scale are rough, so its proposal errs in proportion to the distance from it.
constexpr float kDrift = 0.25F;

float squared_gap(Point a, Point b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

float scale_of(const FeatureMatch& match) {
  return std::exp2(static_cast<float>(match.scale_steps) / PackedKeypoint::kScaleStepsPerOctave);
}

size_t turn_of(int angle_steps) { return static_cast<unsigned>(angle_steps) % PackedKeypoint::kAngleSteps; }

/// With a little more slack than a proposal gets, since perspective turns and scales unevenly.
bool turns_and_scales_alike(const FeatureMatch& a, const FeatureMatch& b) {
  constexpr int kMore = 2;
  return turn_of(a.angle_steps - b.angle_steps + kAngleSlack + kMore) <= size_t{2} * (kAngleSlack + kMore) &&
         std::abs(a.scale_steps - b.scale_steps) <= kScaleSlack + kMore;
}

/// The pairs that the similarity of `seed` explains, weighted by how well it can be expected to.
std::span<const WeightedPoints> support_of(const FeatureMatch& seed, std::span<const FeatureMatch> matches,
                                           const Buckets& by_turn, std::vector<WeightedPoints>& buffer) {
  const float scale = scale_of(seed);
  const float angle =
      static_cast<float>(seed.angle_steps) * 2 * std::numbers::pi_v<float> / PackedKeypoint::kAngleSteps;
  const float cos = scale * std::cos(angle);
  const float sin = scale * std::sin(angle);
  buffer.resize(matches.size() + 1);
  size_t count = 0;
  // The turns within the slack are one run of by_turn, which may wrap around.
  size_t at = by_turn.starts[turn_of(seed.angle_steps - kAngleSlack)];
  size_t end = by_turn.starts[turn_of(seed.angle_steps + kAngleSlack) + 1];
  for (end += end <= at ? matches.size() : 0; at < end; ++at) {
    const FeatureMatch& match = matches[by_turn.members[at < matches.size() ? at : at - matches.size()]];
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

/// The places of one photo that have an inlier already.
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
    if (!(squared_gap(map(match.from), match.to) <= allowed) || !turns_and_scales_alike(match, seed))
      continue;
    if (map.depth(match.from) <= 0 || from[match.from] || to[match.to]) continue;
    from.take(match.from);
    to.take(match.to);
    inliers.push_back(match);
  }
  return inliers;
}

/// Cauchy weights, so that a pair at the edge of the tolerance hardly pulls.
std::vector<WeightedPoints> weigh(const PlanarFit& plane, float variance) {
  std::vector<WeightedPoints> weighted;
  for (const FeatureMatch& match : plane.inliers) {
    weighted.push_back({match.from, match.to, 1 / (variance + squared_gap(plane.map(match.from), match.to))});
  }
  return weighted;
}

std::optional<Homography> fit(std::span<const WeightedPoints> matches, float scale) {
  // A handful of pairs would bend a homography to fit chance.
  constexpr size_t kPairsForPerspective = 10;
  return fit_homography(matches, 0.2 * scale, matches.size() < kPairsForPerspective ? 0.01 : 0.3);
}

PlanarFit refit(const FeatureMatch& seed, std::vector<WeightedPoints> support,
                std::span<const FeatureMatch> matches) {
  const float scale = scale_of(seed);
  PlanarFit plane;
  for (const float slack : {3.0F, 2.0F, 2.0F, 1.5F, 1.0F}) {
    const auto map = fit(support, scale);
    // The map must enlarge about as much as the features do. This also rules out a collapse and a flip.
    const float change = map ? map->area_scale(seed.from) / (scale * scale) : 0;
    if (!(change > 0.3F && change < 3.3F)) return {};
    const float allowed = slack * slack * kTolerance * kTolerance * scale;
    plane = {*map, inliers_of(*map, seed, matches, allowed)};
    if (plane.inliers.size() < kLeastSupport) return {};
    support = weigh(plane, allowed / 16);
  }
  return plane;
}

}  // namespace

PlanarFit fit_plane(std::span<const FeatureMatch> matches) {
  const Buckets by_turn(matches.size(), PackedKeypoint::kAngleSteps,
                        [&](size_t i) { return turn_of(matches[i].angle_steps); });
  std::vector<WeightedPoints> buffer;
  std::vector<std::pair<ptrdiff_t, size_t>> proposals;
  for (size_t seed = 0; seed < std::min(kProposals, matches.size()); ++seed) {
    const auto support = support_of(matches[seed], matches, by_turn, buffer);
    if (support.size() >= kLeastSupport) proposals.emplace_back(-std::ssize(support), seed);
    if (seed >= 4 && 2 * support.size() > matches.size()) break;
  }
  std::sort(proposals.begin(), proposals.end());
  PlanarFit best;
  size_t tried = 0;
  for (const auto& [negated_support, index] : proposals) {
    if (tried == kRefitted || -negated_support <= std::ssize(best.inliers) / 2) break;
    const FeatureMatch& seed = matches[index];
    if (!best.inliers.empty() &&
        squared_gap(best.map(seed.from), seed.to) <= kTolerance * kTolerance * scale_of(seed))
      continue;
    ++tried;
    const auto support = support_of(seed, matches, by_turn, buffer);
    PlanarFit plane = refit(seed, {support.begin(), support.end()}, matches);
    if (plane.inliers.size() > best.inliers.size()) best = std::move(plane);
  }
  return best;
}

std::array<Point, 4> outline_of(const PlanarFit& plane, Extent query) {
  PlanarFit polished = plane;
  const float scale = scale_of(plane.inliers.front());
  std::vector<WeightedPoints> matches;
  for (const float deviation : {0.003F, 0.002F, 0.001F, 0.001F}) {
    matches = weigh(polished, deviation * deviation * scale);
    polished.map = fit(matches, scale).value_or(polished.map);
  }
  std::array<Point, 4> corners = {{{0, 0}, {query.width, 0}, {query.width, query.height}, {0, query.height}}};
  // A corner near or past the horizon has no place in the photo, and then the affine map is the best there
  // is.
  constexpr float kLeastDepth = 0.2F;
  if (std::any_of(corners.begin(), corners.end(),
                  [&](Point corner) { return polished.map.depth(corner) < kLeastDepth; })) {
    polished.map = fit_homography(matches, scale, 1e-6).value_or(polished.map);
  }
  for (Point& corner : corners) corner = polished.map(corner);
  return corners;
}

}  // namespace bow
