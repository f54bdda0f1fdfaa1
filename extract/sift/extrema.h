#pragma once

#include "bow/extract/sift/scale_space.h"

namespace bow::sift {

/// No keypoint lies this close to the edge of its octave.
constexpr int kBorder = 5;

/// The search of a row reads the layers this many rows up and down.
constexpr int kReach = 4;

/// The scratch rows that hold the latest differences of Gaussians: four for every two adjacent layers, and
/// then two for the extremes around each level.
constexpr int kDifferenceRows = 32;

/// A pixel of a difference of Gaussians.
struct Sample {
  int layer;
  int y;
  int x;

  auto operator<=>(const Sample&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// Finds the extrema of one octave's differences of Gaussians, row by row from kBorder on.
class ExtremaFinder {
 public:
  /// Appends to `found`. Samples that tie, or that refine to the same position, give a keypoint each.
  ExtremaFinder(const Octave& octave, const Plane& differences, double contrast,
                std::vector<Keypoint>& found);

  void search_row(int y);

 private:
  void refine(Sample start);

  const Octave& octave_;
  const Plane& differences_;
  float least_response_;  ///< in the units of a Plane
  std::vector<Sample> candidates_;
  std::vector<Keypoint>& found_;
};

/// Appends the samples of row `y` that are extrema among their 26 neighbours, ties included, and whose
/// magnitude is at least `threshold`.
void find_candidates(const Octave& octave, const Plane& differences, int y, int16_t threshold,
                     std::vector<Sample>& candidates);

}  // namespace bow::sift
