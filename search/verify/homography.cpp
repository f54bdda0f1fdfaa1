#include "bow/search/verify/homography.h"

#include <opencv2/core.hpp>

namespace bow {

float Homography::area_scale(Point p) const {
  const float w = depth(p);
  return static_cast<float>(cv::determinant(cv::Matx33f(h.data()))) / (w * w * w);
}

Homography Homography::inverse() const {
  Homography result;
  std::copy_n(cv::Matx33f(h.data()).inv().val, 9, result.h.begin());
  return result;
}

std::optional<Homography> fit_homography(std::span<const WeightedPoints> matches, double skew,
                                         double perspective) {
  cv::Vec2d from;
  cv::Vec2d to;
  double total = 0;
  for (const WeightedPoints& match : matches) {
    from += cv::Vec2d(match.from.x, match.from.y) * match.weight;
    to += cv::Vec2d(match.to.x, match.to.y) * match.weight;
    total += match.weight;
  }
  if (matches.size() < 2 || !(total > 0)) return std::nullopt;
  from /= total;
  to /= total;

  // The normal equations of the direct linear transform with h33 = 1, about the two centres.
  cv::Matx<double, 8, 8> normal;
  cv::Vec<double, 8> right;
  for (const WeightedPoints& match : matches) {
    const double x = match.from.x - from[0];
    const double y = match.from.y - from[1];
    const std::array<double, 2> target = {match.to.x - to[0], match.to.y - to[1]};
    for (int axis = 0; axis < 2; ++axis) {
      const std::array<int, 5> unknown = {3 * axis, 3 * axis + 1, 3 * axis + 2, 6, 7};
      const std::array<double, 5> row = {x, y, 1, -x * target[axis], -y * target[axis]};
      for (int i = 0; i < 5; ++i) {
        right[unknown[i]] += match.weight * row[i] * target[axis];
        for (int j = 0; j <= i; ++j) normal(unknown[i], unknown[j]) += match.weight * row[i] * row[j];
      }
    }
  }
  // A similarity has h11 = h22, h12 = -h21 and no perspective.
  const double stiffness = 1 / (skew * skew);
  for (const int i : {0, 1, 3, 4}) normal(i, i) += stiffness;
  normal(4, 0) -= stiffness;
  normal(3, 1) += stiffness;
  for (const int i : {6, 7}) normal(i, i) += 1 / (perspective * perspective);
  if (!cv::Cholesky(normal.val, 8 * sizeof(double), 8, right.val, sizeof(double), 1)) return std::nullopt;

  const cv::Matx33d centred(right[0], right[1], right[2], right[3], right[4], right[5], right[6], right[7],
                            1);
  const cv::Matx33f whole = cv::Matx33d(1, 0, to[0], 0, 1, to[1], 0, 0, 1) * centred *
                            cv::Matx33d(1, 0, -from[0], 0, 1, -from[1], 0, 0, 1);
  Homography result;
  std::copy_n(whole.val, 9, result.h.begin());
  return result;
}

}  // namespace bow
