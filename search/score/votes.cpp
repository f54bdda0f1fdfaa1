#include "bow/search/score/votes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/search/score/votes.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

// A vote agrees with a seed less and less until it lies kPlaceSlack of the seed's sigmas from where the
// seed's transform puts it, or kDriftSlack of its distance from the seed. The same holds until their turns
// and scales differ by kTurnSlack, which is about 40 degrees or a factor of two.
constexpr float kPlaceSlack = 3;
constexpr float kDriftSlack = 0.5F;
constexpr float kTurnSlack = 0.7F;
/// A vote this many sigmas from the seed counts half.
constexpr float kOverlap = 10;

/// Each lane has one seed. No sum crosses lanes, so the result is the same on every CPU.
void support_kernel(std::span<const PlacedVote> votes, float* support) {
  for (size_t first = 0; first < std::min(kSeedVotes, votes.size()); first += kLanes) {
    const auto lanes = [&](const auto& field) HWY_ATTR {
      HWY_ALIGN float values[kLanes];
      for (size_t lane = 0; lane < kLanes; ++lane)
        values[lane] = field(votes[std::min(first + lane, votes.size() - 1)]);
      return hn::Load(F32(), values);
    };
    const Floats from_x = lanes([](const PlacedVote& vote) { return vote.from.x; });
    const Floats from_y = lanes([](const PlacedVote& vote) { return vote.from.y; });
    const Floats to_x = lanes([](const PlacedVote& vote) { return vote.to.x; });
    const Floats to_y = lanes([](const PlacedVote& vote) { return vote.to.y; });
    const Floats cos = lanes([](const PlacedVote& vote) { return vote.cos; });
    const Floats sin = lanes([](const PlacedVote& vote) { return vote.sin; });
    const Floats variance = lanes([](const PlacedVote& vote) { return vote.sigma * vote.sigma; });
    const Floats turn_slack = hn::Sqrt(cos * cos + sin * sin) * splat(kTurnSlack * kTurnSlack);
    Floats sum = splat(0);
    for (const PlacedVote& vote : votes) {
      const Floats dx = splat(vote.from.x) - from_x;
      const Floats dy = splat(vote.from.y) - from_y;
      const Floats across = cos * dx - sin * dy;
      const Floats down = sin * dx + cos * dy;
      const Floats reach = across * across + down * down;
      const Floats error_x = to_x + across - splat(vote.to.x);
      const Floats error_y = to_y + down - splat(vote.to.y);
      const Floats place_limit =
          variance * splat(kPlaceSlack * kPlaceSlack) + reach * splat(kDriftSlack * kDriftSlack);
      const Floats place = hn::Max(place_limit - error_x * error_x - error_y * error_y, splat(0));
      const Floats turn_x = cos - splat(vote.cos);
      const Floats turn_y = sin - splat(vote.sin);
      const Floats turn_limit = turn_slack * splat(std::sqrt(vote.cos * vote.cos + vote.sin * vote.sin));
      const Floats turn = hn::Max(turn_limit - turn_x * turn_x - turn_y * turn_y, splat(0));
      sum += splat(vote.weight) * (place * turn * reach) /
             (place_limit * turn_limit * (reach + variance * splat(kOverlap * kOverlap)));
    }
    hn::StoreU(sum, F32(), support + first);
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(support_kernel);

namespace {

// The priors of a transform. Most photos are upright, and of two views of a place the one that is framed like
// the query is the closer.
constexpr float kTurnedPrior = 0.7F;
constexpr int kUprightSteps = 4;
constexpr float kSameScaleBonus = 0.6F;
constexpr float kSameScaleSteps = 1.3F;

// Beside the best seed's support, the score has a share of that of all seeds, for a scene with several
// planes, and a small share of each vote by itself.
constexpr float kAllSeedsShare = 0.4F;
constexpr float kLoneVoteShare = 0.12F;

/// Functions of the steps of a PackedKeypoint, and of the differences between two.
struct StepTables {
  static constexpr int kSteps = 64;

  StepTables() {
    for (int step = 0; step < kSteps; ++step) {
      const double angle = 2 * std::numbers::pi * step / PackedKeypoint::kAngleSteps;
      cos[step] = static_cast<float>(std::cos(angle));
      sin[step] = static_cast<float>(std::sin(angle));
      turn_prior[step] = std::min(step, kSteps - step) <= kUprightSteps ? 1 : kTurnedPrior;
      sigma[step] = PackedKeypoint::sigma_of(step);
    }
    for (int i = 0; i < 2 * kSteps; ++i) {
      const auto change = static_cast<float>(i - kSteps);
      zoom[i] = std::exp2(change / PackedKeypoint::kScaleStepsPerOctave);
      zoom_prior[i] = 1 + kSameScaleBonus * std::exp(-change * change / (kSameScaleSteps * kSameScaleSteps));
    }
  }

  static int turn_of(const Vote& vote) {
    return (vote.photo.angle_step() - vote.query.angle_step()) & (kSteps - 1);
  }
  static int zoom_of(const Vote& vote) { return kSteps + vote.photo.scale_step() - vote.query.scale_step(); }

  std::array<float, kSteps> cos{};
  std::array<float, kSteps> sin{};
  std::array<float, kSteps> turn_prior{};
  std::array<float, kSteps> sigma{};
  std::array<float, size_t{2} * kSteps> zoom{};
  std::array<float, size_t{2} * kSteps> zoom_prior{};
};

const StepTables& step_tables() {
  static const StepTables tables;
  return tables;
}

}  // namespace

std::array<float, kSeedVotes> support_of_seeds(std::span<const PlacedVote> votes) {
  std::array<float, kSeedVotes> support{};
  HWY_DYNAMIC_DISPATCH(support_kernel)(votes, support.data());
  return support;
}

/// A feature that matches several in the other photo is part of a pattern (Jegou, Douze and Schmid, 2009).
/// Each vote is multiplied by its share of the votes of both its features, which are known by a hash.
void VoteCounter::damp_bursts(std::span<Vote> votes) {
  const auto slot = [](PackedKeypoint keypoint) { return (keypoint.bits * 0x9e3779b1U >> 16) % kBurstSlots; };
  for (const Vote& vote : votes) query_bursts_[slot(vote.query)] = photo_bursts_[slot(vote.photo)] = 1e-9F;
  for (const Vote& vote : votes) {
    query_bursts_[slot(vote.query)] += vote.weight;
    photo_bursts_[slot(vote.photo)] += vote.weight;
  }
  for (Vote& vote : votes)
    vote.weight *=
        vote.weight * vote.weight / (query_bursts_[slot(vote.query)] * photo_bursts_[slot(vote.photo)]);
}

float VoteCounter::score(std::span<Vote> votes, Extent photo) {
  const StepTables& tables = step_tables();
  damp_bursts(votes);
  float lone = 0;
  for (const Vote& vote : votes)
    lone += kLoneVoteShare * vote.weight * tables.turn_prior[StepTables::turn_of(vote)];
  if (votes.size() < 2) return lone;

  if (votes.size() > kSeedVotes) {
    std::nth_element(votes.begin(), votes.begin() + kSeedVotes, votes.end(),
                     [](const Vote& a, const Vote& b) { return a.weight > b.weight; });
  }
  placed_.resize(votes.size());
  std::ranges::transform(votes, placed_.begin(), [&](const Vote& vote) {
    const float zoom = tables.zoom[StepTables::zoom_of(vote)];
    const int turn = StepTables::turn_of(vote);
    return PlacedVote{query_(vote.query),      photo(vote.photo), zoom * tables.cos[turn],
                      zoom * tables.sin[turn], vote.weight,       tables.sigma[vote.photo.scale_step()]};
  });
  const std::array<float, kSeedVotes> support = support_of_seeds(placed_);
  float best = 0;
  float all = 0;
  for (size_t i = 0; i < std::min(kSeedVotes, votes.size()); ++i) {
    const float weighted = support[i] * tables.turn_prior[StepTables::turn_of(votes[i])];
    best = std::max(best, weighted * tables.zoom_prior[StepTables::zoom_of(votes[i])]);
    all += weighted * votes[i].weight;
  }
  return best + kAllSeedsShare * std::sqrt(all) + lone;
}

}  // namespace bow
#endif
