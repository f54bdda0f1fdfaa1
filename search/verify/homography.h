#pragma once

#include <array>
#include <optional>
#include <span>

#include "bow/base/geometry.h"

namespace bow {

/// A projective map of the plane, as a 3 x 3 matrix in row-major order.
struct Homography {
  /// Positive for a point in front of the camera.
  float depth(Point p) const { return h[6] * p.x + h[7] * p.y + h[8]; }
  Point operator()(Point p) const {
    const float scale = 1 / depth(p);
    return {(h[0] * p.x + h[1] * p.y + h[2]) * scale, (h[3] * p.x + h[4] * p.y + h[5]) * scale};
  }
  /// How much it enlarges areas around `p`; negative where it mirrors.
  float area_scale(Point p) const;
  Homography inverse() const;

  std::array<float, 9> h = {1, 0, 0, 0, 1, 0, 0, 0, 1};
};

struct WeightedPoints {
  Point from;
  Point to;
  float weight;  ///< one over the variance of `to`
};

/// A weighted least-squares fit, with priors that pull it towards a similarity transform. `skew` and
/// `perspective` are the priors' standard deviations. Few, collinear or repeated points thus get the simplest
/// map that explains them.
std::optional<Homography> fit_homography(std::span<const WeightedPoints> matches, double skew,
                                         double perspective);

}  // namespace bow
