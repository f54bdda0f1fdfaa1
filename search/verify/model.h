#pragma once

// From what is measured of a pair to the probability that it shows the same thing. bench/verdict.py fits the
// weights.

#include "bow/search/verify/agreement.h"

namespace bow {

/// The weights of four log odds. Each starts with its constant, and Signals has what the others multiply.
struct VerdictOptions {
  /// That the inliers are not chance.
  std::array<float, 2> not_chance = {-12.77F, 4.08F};
  // The shared part is the subject if the first of the following holds, or both of the others.
  /// That the pictures are the same throughout their overlap.
  std::array<float, 5> same_picture = {4.06F, 2.65F, -25.16F, -3.17F, -29.57F};
  /// That they are not merely made of the same glyphs or tiles.
  std::array<float, 5> not_repeats = {-30.56F, -1.60F, 34.69F, -18.17F, -8.27F};
  /// That they differ as two views do, and not as two fillings of one template.
  std::array<float, 5> not_template = {0.71F, 29.64F, -7.26F, -13.78F, 5.03F};

  float least_probability = 0.9F;  ///< of a match
  /// What the evidence of a mirror image or a negative is worth, since those are rarer and give chance three
  /// more tries.
  float flip_discount = 0.7F;
  /// A match is a copy if this share of its detail agrees.
  float least_share_of_a_copy = 0.35F;
};

constexpr VerdictOptions kVerdict;

/// What VerdictOptions weighs.
struct Signals {
  explicit Signals(float evidence);
  /// `inliers` are those of the dominant plane, and `flatness` is that of the flatter photo.
  Signals(float evidence, size_t inliers, const Agreement& agreement, float flatness);

  std::array<float, 2> not_chance;
  std::array<float, 5> same_picture{};
  std::array<float, 5> not_repeats{};
  std::array<float, 5> not_template{};
};

/// The probability that so much evidence is not chance.
float probability_beyond_chance(float evidence);

float match_probability(const Signals& signals);

}  // namespace bow
