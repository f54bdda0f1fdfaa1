#include "bow/vocab/reconstruct.h"

#include <opencv2/core.hpp>

#include "bow/base/support/buckets.h"

namespace bow {

Features reconstruct_features(const QueryTerms& stored, const Vocabulary& vocabulary, size_t count) {
  // The typical magnitude of a residual's component, and the typical distance of a descriptor from the mean.
  constexpr float kResidual = 20;
  constexpr double kDistanceFromMean = 200;

  Features features{stored.size, {}, {}};
  if (!vocabulary.parts().is_whitened() || stored.terms.empty()) return features;
  std::vector<uint32_t> order =
      descending_order(stored.terms.size(), [&](size_t i) { return stored.terms[i].weight; });
  order.resize(std::min(count, order.size()));
  cv::Mat_<float> points(static_cast<int>(order.size()), kMappedSize);
  for (int row = 0; row < points.rows; ++row) {
    const QueryTerm& term = stored.terms[order[row]];
    const uint8_t* centre = vocabulary.centres()[term.word % vocabulary.size()];
    for (size_t i = 0; i < kMappedSize; ++i)
      points[row][i] = static_cast<float>(centre[i] - 128) +
                       ((term.residual.signs >> i & 1) != 0 ? kResidual : -kResidual);
    Keypoint& point = features.keypoints.emplace_back(term.keypoint.unpacked(stored.size));
    // An oriented feature that happens to point up must not pass for an upright one.
    point.angle = term.word >= vocabulary.size() ? kUprightAngle : point.angle + 1e-3F;
  }
  // OpenCV hands a product of matrices to the system's BLAS, which may be many times slower than this loop.
  const cv::Mat basis = cv::Mat(vocabulary.unwhitening()).reshape(1, kMappedSize);
  cv::Mat_<float> offsets = cv::Mat_<float>::zeros(points.rows, kDescriptorSize);
  for (int row = 0; row < points.rows; ++row) {
    float* __restrict offset = offsets[row];
    for (int i = 0; i < basis.rows; ++i) {
      const float* direction = basis.ptr<float>(i);
      const float weight = points[row][i];
      for (size_t k = 0; k < kDescriptorSize; ++k) offset[k] += weight * direction[k];
    }
  }
  for (int row = 0; row < offsets.rows; ++row) {
    const double gain = kDistanceFromMean / (cv::norm(offsets.row(row)) + 1e-9);
    Descriptor& descriptor = features.descriptors.emplace_back();
    for (size_t i = 0; i < kDescriptorSize; ++i)
      descriptor[i] =
          cv::saturate_cast<uint8_t>(vocabulary.parts().whitening.mean[i] + gain * offsets[row][i]);
  }
  return features;
}

}  // namespace bow
