#pragma once

#include <opencv2/core.hpp>

#include "bow/extract/image.h"

namespace bow {

/// OpenCV's view of the pixels of `image`.
inline cv::Mat as_mat(const Image& image) {
  return {image.height, image.width, CV_8UC(image.channels), const_cast<uint8_t*>(image.pixels.data())};
}

}  // namespace bow
