#include "bow/search/verify/consensus.h"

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

float scale_of(const Tentative& pair) {
  return std::exp2(static_cast<float>(pair.scale_steps) / Place::kScaleStepsPerOctave);
}

size_t turn_of(int angle_steps) { return static_cast<unsigned>(angle_steps) % Place::kAngleSteps; }

/// With a little more slack than a proposal gets, since perspective turns and scales unevenly.
bool turns_and_scales_alike(const Tentative& a, const Tentative& b) {
  constexpr int kMore = 2;
  return turn_of(a.angle_steps - b.angle_steps + kAngleSlack + kMore) <= size_t{2} * (kAngleSlack + kMore) &&
         std::abs(a.scale_steps - b.scale_steps) <= kScaleSlack + kMore;
}

/// The pairs that the similarity of `seed` explains, weighted by how well it can be expected to.
std::span<const WeightedPair> support_of(const Tentative& seed, std::span<const Tentative> pairs,
                                         const Buckets& by_turn, std::vector<WeightedPair>& buffer) {
  const float scale = scale_of(seed);
  const float angle =
      static_cast<float>(seed.angle_steps) * 2 * std::numbers::pi_v<float> / Place::kAngleSteps;
  const float cos = scale * std::cos(angle);
  const float sin = scale * std::sin(angle);
  buffer.resize(pairs.size() + 1);
  size_t count = 0;
  // The turns within the slack are one run of by_turn, which may wrap around.
  size_t at = by_turn.starts[turn_of(seed.angle_steps - kAngleSlack)];
  size_t end = by_turn.starts[turn_of(seed.angle_steps + kAngleSlack) + 1];
  for (end += end <= at ? pairs.size() : 0; at < end; ++at) {
    const Tentative& pair = pairs[by_turn.members[at < pairs.size() ? at : at - pairs.size()]];
    const float dx = pair.from.x - seed.from.x;
    const float dy = pair.from.y - seed.from.y;
    const float error =
        squared_gap({seed.to.x + cos * dx - sin * dy, seed.to.y + sin * dx + cos * dy}, pair.to);
    const float allowed =
        kTolerance * kTolerance * scale + kDrift * kDrift * scale * scale * (dx * dx + dy * dy);
    buffer[count] = {pair.from, pair.to, 9 / allowed};
    count += static_cast<size_t>(error <= allowed) &
             static_cast<size_t>(std::abs(pair.scale_steps - seed.scale_steps) <= kScaleSlack);
  }
  return std::span(buffer).first(count);
}

/// The places of one photo that have an inlier already.
class Taken {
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

std::vector<Tentative> inliers_of(const Homography& map, const Tentative& seed,
                                  std::span<const Tentative> pairs, float allowed) {
  std::vector<Tentative> inliers;
  Taken from;
  Taken to;
  for (const Tentative& pair : pairs) {
    if (!(squared_gap(map(pair.from), pair.to) <= allowed) || !turns_and_scales_alike(pair, seed)) continue;
    if (map.depth(pair.from) <= 0 || from[pair.from] || to[pair.to]) continue;
    from.take(pair.from);
    to.take(pair.to);
    inliers.push_back(pair);
  }
  return inliers;
}

/// Cauchy weights, so that a pair at the edge of the tolerance hardly pulls.
std::vector<WeightedPair> weigh(const Consensus& consensus, float variance) {
  std::vector<WeightedPair> weighted;
  for (const Tentative& pair : consensus.inliers) {
    weighted.push_back({pair.from, pair.to, 1 / (variance + squared_gap(consensus.map(pair.from), pair.to))});
  }
  return weighted;
}

std::optional<Homography> fit(std::span<const WeightedPair> pairs, float scale) {
  // A handful of pairs would bend a homography to fit chance.
  constexpr size_t kPairsForPerspective = 10;
  return fit_homography(pairs, 0.2 * scale, pairs.size() < kPairsForPerspective ? 0.01 : 0.3);
}

Consensus refit(const Tentative& seed, std::vector<WeightedPair> support, std::span<const Tentative> pairs) {
  const float scale = scale_of(seed);
  Consensus consensus;
  for (const float slack : {3.0F, 2.0F, 2.0F, 1.5F, 1.0F}) {
    const auto map = fit(support, scale);
    // The map must enlarge about as much as the features do. This also rules out a collapse and a flip.
    const float change = map ? map->area_scale(seed.from) / (scale * scale) : 0;
    if (!(change > 0.3F && change < 3.3F)) return {};
    const float allowed = slack * slack * kTolerance * kTolerance * scale;
    consensus = {*map, inliers_of(*map, seed, pairs, allowed)};
    if (consensus.inliers.size() < kLeastSupport) return {};
    support = weigh(consensus, allowed / 16);
  }
  return consensus;
}

}  // namespace

Consensus find_consensus(std::span<const Tentative> pairs) {
  const Buckets by_turn(pairs.size(), Place::kAngleSteps,
                        [&](size_t i) { return turn_of(pairs[i].angle_steps); });
  std::vector<WeightedPair> buffer;
  std::vector<std::pair<ptrdiff_t, size_t>> proposals;
  for (size_t seed = 0; seed < std::min(kProposals, pairs.size()); ++seed) {
    const auto support = support_of(pairs[seed], pairs, by_turn, buffer);
    if (support.size() >= kLeastSupport) proposals.emplace_back(-std::ssize(support), seed);
    if (seed >= 4 && 2 * support.size() > pairs.size()) break;
  }
  std::sort(proposals.begin(), proposals.end());
  Consensus best;
  size_t tried = 0;
  for (const auto& [negated_support, index] : proposals) {
    if (tried == kRefitted || -negated_support <= std::ssize(best.inliers) / 2) break;
    const Tentative& seed = pairs[index];
    if (!best.inliers.empty() &&
        squared_gap(best.map(seed.from), seed.to) <= kTolerance * kTolerance * scale_of(seed))
      continue;
    ++tried;
    const auto support = support_of(seed, pairs, by_turn, buffer);
    Consensus consensus = refit(seed, {support.begin(), support.end()}, pairs);
    if (consensus.inliers.size() > best.inliers.size()) best = std::move(consensus);
  }
  return best;
}

std::array<Point, 4> outline_of(const Consensus& consensus, Frame query) {
  Consensus polished = consensus;
  const float scale = scale_of(consensus.inliers.front());
  std::vector<WeightedPair> pairs;
  for (const float deviation : {0.003F, 0.002F, 0.001F, 0.001F}) {
    pairs = weigh(polished, deviation * deviation * scale);
    polished.map = fit(pairs, scale).value_or(polished.map);
  }
  std::array<Point, 4> corners = {{{0, 0}, {query.width, 0}, {query.width, query.height}, {0, query.height}}};
  // A corner near or past the horizon has no place in the photo, and then the affine map is the best there
  // is.
  constexpr float kLeastDepth = 0.2F;
  if (std::any_of(corners.begin(), corners.end(),
                  [&](Point corner) { return polished.map.depth(corner) < kLeastDepth; })) {
    polished.map = fit_homography(pairs, scale, 1e-6).value_or(polished.map);
  }
  for (Point& corner : corners) corner = polished.map(corner);
  return corners;
}

}  // namespace bow
