#pragma once

// How much two frames of a video have in common.

#include "bow/extract/features.h"

namespace bow {

/// How far two grey pictures of one size differ, relative to their contrast. It is zero for the same picture,
/// and about 0.65 for unrelated ones.
float change_between(const Image& a, const Image& b);

/// The sum of the differences between their pixels.
int distance_between(const Image& a, const Image& b);

struct FrameOverlap {
  /// The share of the first frame's area with detail that the second shows too. Without detail it is one.
  float share = 1;
  /// How much detail the first frame has, from zero to one.
  float detail = 0;
  /// How far the median feature has moved, as a share of the longest side.
  float shift = 0;
};

/// The features are best first, and only the best are compared.
FrameOverlap overlap_of(const Features& first, const Features& second);

/// As many of the features as overlap_of compares.
Features compared_features(const Features& features);

}  // namespace bow
