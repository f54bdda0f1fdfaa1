#include "bow/search/verify/model.h"

#include <cmath>
#include <numeric>

namespace bow {
namespace {

template <size_t kSize>
double odds_of(const std::array<float, kSize>& signals, const std::array<float, kSize>& weights) {
  return std::exp(std::inner_product(signals.begin(), signals.end(), weights.begin(), 0.0));
}

float probability_of(double odds) { return static_cast<float>(1 - 1 / (1 + odds)); }

}  // namespace

Signals::Signals(float evidence) : not_chance{1, std::log1p(evidence)} {}

// The small constants keep the logarithm of a count near zero from being noise.
Signals::Signals(float evidence, size_t inliers, const Agreement& agreement, float flatness)
    : Signals(evidence) {
  const auto count = static_cast<float>(inliers);
  // A letterhead or a watermark keeps its place in the frame, and a camera seldom does.
  const float stillness = std::exp(-agreement.shift / 0.02F);
  // Depth and perspective leave many inliers a little off their plane.
  const float parallax = std::log(count / (agreement.on_plane + 5));
  const float displaced = std::log(agreement.displaced + 0.01F);
  // Text shows more conflict than a photo does when it is the same. Rows of dots have less variety still, but
  // deserve no more leniency.
  constexpr float kVarietyOfText = 0.4F;
  same_picture = {1, std::log(count), agreement.conflict, displaced,
                  std::max(agreement.variety, kVarietyOfText)};
  // Windows repeat as glyphs do, but a facade is not printed on one flat colour.
  not_repeats = {1, displaced, agreement.variety, agreement.conflict, std::log(flatness)};
  not_template = {1, std::sqrt(agreement.share), agreement.local_share, stillness * agreement.conflict,
                  parallax};
}

float probability_beyond_chance(float evidence) {
  return probability_of(odds_of(Signals(evidence).not_chance, kVerdict.not_chance));
}

float match_probability(const Signals& signals) {
  // Two explanations compete with that of two views, so the odds against it add up.
  const double other_view = 1 / (1 / odds_of(signals.not_repeats, kVerdict.not_repeats) +
                                 1 / odds_of(signals.not_template, kVerdict.not_template));
  return probability_of(odds_of(signals.not_chance, kVerdict.not_chance)) *
         probability_of(odds_of(signals.same_picture, kVerdict.same_picture) + other_view);
}

}  // namespace bow
