#pragma once

// From what is measured of a pair to the probability that it shows the same thing. bench/verdict.py fits the
// weights.

#include "bow/search/verify/agreement.h"

namespace bow {

/// The weights of three log odds. Each starts with its constant, and Signals has what the others multiply.
struct VerdictOptions {
  /// That the inliers are not chance.
  std::array<float, 2> not_chance = {-14.11F, 4.51F};
  // The shared part is the subject in either of two ways.
  /// That the pictures are the same throughout their overlap.
  std::array<float, 3> same_picture = {-7.76F, 3.22F, -23.65F};
  /// That they are views of one thing, and differ only as views do.
  std::array<float, 6> other_view = {-14.16F, -3.30F, 22.91F, -9.72F, -8.66F, 4.18F};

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
  /// `inliers` are those of the dominant plane.
  Signals(float evidence, size_t inliers, const Agreement& agreement);

  std::array<float, 2> not_chance;
  std::array<float, 3> same_picture{};
  std::array<float, 6> other_view{};
};

/// The probability that so much evidence is not chance.
float probability_beyond_chance(float evidence);

float match_probability(const Signals& signals);

}  // namespace bow
