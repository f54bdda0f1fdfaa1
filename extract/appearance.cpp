#include "bow/extract/appearance.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "bow/extract/opencv.h"

namespace bow {

Appearance describe_appearance(const Image& image) {
  const Image small = to_rgb(resized(image, {128, 128}));
  cv::Mat_<cv::Vec3b> hsv;
  cv::cvtColor(as_mat(small), hsv, cv::COLOR_RGB2HSV_FULL);
  std::array<float, 1000> counts{};
  for (const cv::Vec3b& pixel : hsv)
    ++counts[(pixel[0] * 20 / 256 * 10 + pixel[1] * 10 / 256) * 5 + pixel[2] * 5 / 256];
  const float largest = *std::max_element(counts.begin(), counts.end());
  Appearance appearance;
  std::transform(counts.begin(), counts.end(), appearance.colour.begin(), [&](float count) {
    return static_cast<uint8_t>(std::lrint(255 * std::sqrt(count / largest)));
  });
  return appearance;
}

}  // namespace bow
