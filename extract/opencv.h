#pragma once

#include <opencv2/core.hpp>

#include "bow/extract/image.h"

namespace bow {

/// OpenCV's view of the pixels of `image`.
inline cv::Mat as_mat(const Image& image) {
  // Photos run in parallel already, so OpenCV's own pool would only get in the way.
  [[maybe_unused]] static const bool serial = (cv::setNumThreads(0), true);
  return {image.height, image.width, CV_8UC(image.channels), const_cast<uint8_t*>(image.pixels.data())};
}

}  // namespace bow
