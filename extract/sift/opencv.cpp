#if BOW_HAS_OPENCV_SIFT

#include <numbers>
#include <opencv2/features2d.hpp>

#include "bow/extract/opencv.h"
#include "bow/extract/sift/extractors.h"
#include "bow/extract/sift/selection.h"

namespace bow {
namespace {

Keypoint from_opencv(const cv::KeyPoint& point) {
  // OpenCV reports half the pixel index in its doubled image, whose first pixel centre is at 0.25 in our
  // coordinates.
  return {point.pt.x + 0.25F, point.pt.y + 0.25F, point.size / 2,
          point.angle * std::numbers::pi_v<float> / 180, point.response};
}

}  // namespace

Features opencv_sift(const Image& grey, const ExtractorSettings& settings) {
  const cv::Ptr<cv::SIFT> sift = cv::SIFT::create(0, 3, settings.contrast);
  std::vector<cv::KeyPoint> found;
  sift->detect(as_mat(grey), found);
  std::vector<Keypoint> candidates(found.size());
  std::transform(found.begin(), found.end(), candidates.begin(), from_opencv);

  Features features{grey.size(), {}, {}};
  std::vector<cv::KeyPoint> chosen;
  for (const uint32_t i : choose_keypoints(candidates, settings)) {
    chosen.push_back(found[i]);
    features.keypoints.push_back(candidates[i]);
  }
  if (chosen.empty()) return features;
  // compute() doubles the image only if a keypoint lies in the doubled octave, so add a dummy keypoint there.
  constexpr int kDoubledOctaveFirstLayer = 0x1ff;
  chosen.emplace_back(cv::Point2f(), 2.0F, 0.0F, 0.0F, kDoubledOctaveFirstLayer);
  cv::Mat descriptors;
  sift->compute(as_mat(grey), chosen, descriptors);
  for (int i = 0; i < std::ssize(features.keypoints); ++i) {
    features.descriptors.push_back(
        root_sift(std::span<const float, kDescriptorSize>(descriptors.ptr<float>(i), kDescriptorSize)));
  }
  return features;
}

}  // namespace bow

#endif
