#include "bow/extract/sift/extrema.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace bow::sift {
namespace {

constexpr float kWhite = 255 * kGreyStep;
constexpr float kEdgeRatio = 10;
constexpr int kRefinementSteps = 5;

/// The second-order Taylor expansion around a sample, in x, y and layer (Lowe, 2004, section 4).
struct Expansion {
  float value;
  cv::Vec3f gradient;
  cv::Matx33f hessian;
};

Expansion expand(const Octave& octave, Sample at) {
  const int16_t* rows[4][3];
  for (int s = 0; s < 4; ++s) {
    for (int r = 0; r < 3; ++r) rows[s][r] = octave.layers[at.layer - 1 + s].row(at.y - 1 + r) + at.x;
  }
  const auto dog = [&](int x, int y, int s) { return rows[s + 2][y + 1][x] - rows[s + 1][y + 1][x]; };
  const int value = dog(0, 0, 0);
  const auto first = [&](int x, int y, int s) {
    return static_cast<float>(dog(x, y, s) - dog(-x, -y, -s)) / 2;
  };
  const auto second = [&](int x, int y, int s) {
    return static_cast<float>(dog(x, y, s) + dog(-x, -y, -s) - 2 * value);
  };
  const float xy = (second(1, 1, 0) - second(1, -1, 0)) / 4;
  const float xs = (second(1, 0, 1) - second(1, 0, -1)) / 4;
  const float ys = (second(0, 1, 1) - second(0, 1, -1)) / 4;
  return {static_cast<float>(value),
          {first(1, 0, 0), first(0, 1, 0), first(0, 0, 1)},
          {second(1, 0, 0), xy, xs, xy, second(0, 1, 0), ys, xs, ys, second(0, 0, 1)}};
}

bool lies_on_an_edge(const cv::Matx33f& hessian) {
  const float trace = hessian(0, 0) + hessian(1, 1);
  const float determinant = hessian(0, 0) * hessian(1, 1) - hessian(0, 1) * hessian(0, 1);
  return trace * trace * kEdgeRatio >= (kEdgeRatio + 1) * (kEdgeRatio + 1) * determinant;
}

}  // namespace

ExtremaFinder::ExtremaFinder(const Octave& octave, const Plane& differences, double contrast,
                             std::vector<Keypoint>& found)
    : octave_(octave),
      differences_(differences),
      least_response_(static_cast<float>(contrast) / kLevels * kWhite),
      found_(found) {}

void ExtremaFinder::search_row(int y) {
  // Prefilter at 80% of the threshold, since interpolation seldom adds more than the rest. The lower bound
  // rejects rounding noise in blank areas.
  const auto threshold = static_cast<int16_t>(std::clamp(0.8F * least_response_, 8.0F, kWhite));
  candidates_.clear();
  find_candidates(octave_, differences_, y, threshold, candidates_);
  for (const Sample& candidate : candidates_) refine(candidate);
}

void ExtremaFinder::refine(Sample start) {
  const Plane& plane = octave_.layers[0];
  Sample at = start;
  for (int step = 0; step < kRefinementSteps; ++step) {
    const Expansion around = expand(octave_, at);
    const cv::Vec3f offset = -around.hessian.solve(around.gradient, cv::DECOMP_LU);
    const float largest = std::max({std::abs(offset[0]), std::abs(offset[1]), std::abs(offset[2])});
    // The limit is a little over half a pixel, or an extremum midway between two samples would oscillate
    // between them.
    if (largest < 0.6F) {
      const float response = std::abs(around.value + around.gradient.dot(offset) / 2);
      if (response < least_response_ || lies_on_an_edge(around.hessian)) return;
      const float level = (static_cast<float>(at.layer) + offset[2]) / kLevels;
      found_.push_back({octave_.to_coordinate(static_cast<float>(at.x) + offset[0]),
                        octave_.to_coordinate(static_cast<float>(at.y) + offset[1]),
                        kBaseSigma * std::exp2(level) * octave_.pixel_size, 0, response / kWhite});
      return;
    }
    if (!(largest < kReach)) return;
    at = {at.layer + cvRound(offset[2]), at.y + cvRound(offset[1]), at.x + cvRound(offset[0])};
    if (at.layer < 1 || at.layer > kLevels || std::abs(at.y - start.y) >= kReach || at.x < kBorder ||
        at.x >= plane.width - kBorder || at.y < kBorder || at.y >= plane.height - kBorder) {
      return;
    }
  }
}

}  // namespace bow::sift
