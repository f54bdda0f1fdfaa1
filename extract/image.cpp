#include "bow/extract/image.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "bow/extract/opencv.h"

namespace bow {
namespace {

Image with_channels(const Image& image, int channels, cv::ColorConversionCodes conversion) {
  if (image.channels == channels) return image;
  Image result(image.size(), channels);
  cv::cvtColor(as_mat(image), as_mat(result), conversion);
  return result;
}

}  // namespace

Image to_grey(const Image& image) { return with_channels(image, 1, cv::COLOR_RGB2GRAY); }

Image to_rgb(const Image& image) { return with_channels(image, 3, cv::COLOR_GRAY2RGB); }

Image cropped(const Image& image, Rect area) {
  Image result({area.width, area.height}, image.channels);
  as_mat(image)(cv::Rect(area.x, area.y, area.width, area.height)).copyTo(as_mat(result));
  return result;
}

Image resized(const Image& image, Size size) {
  // Halving is OpenCV's fast way to average. What remains is too little to alias.
  cv::Mat source = as_mat(image);
  while (source.cols >= 2 * size.width || source.rows >= 2 * size.height) {
    const int across = source.cols >= 2 * size.width ? 2 : 1;
    const int down = source.rows >= 2 * size.height ? 2 : 1;
    const cv::Size halved(source.cols / across, source.rows / down);
    cv::Mat half;
    // At exactly a half, linear interpolation is the mean of two pixels, and OpenCV has it vectorised.
    cv::resize(source(cv::Rect(0, 0, halved.width * across, halved.height * down)), half, halved, 0, 0,
               across == down ? cv::INTER_AREA : cv::INTER_LINEAR);
    source = half;
  }
  Image result(size, image.channels);
  cv::resize(source, as_mat(result), {size.width, size.height}, 0, 0, cv::INTER_LINEAR);
  return result;
}

Image upright(Image image, int orientation) {
  if (orientation >= 5) {
    Image transposed({image.height, image.width}, image.channels);
    cv::transpose(as_mat(image), as_mat(transposed));
    image = std::move(transposed);
  }
  constexpr std::array<int, 3> kFlipCodes = {1, -1, 0};  // left to right, both ways, top to bottom
  const int flip = (orientation - 1) % 4;
  if (flip > 0) cv::flip(as_mat(image), as_mat(image), kFlipCodes[flip - 1]);
  return image;
}

Size scaled(Size size, double factor) {
  const auto scale = [&](int length) { return std::max(1, static_cast<int>(std::lround(length * factor))); };
  return {scale(size.width), scale(size.height)};
}

double nominal_side(Size size) {
  const double longest = std::max(size.width, size.height);
  return std::clamp(1.5 * std::sqrt(static_cast<double>(size.width) * size.height), longest / 3, longest);
}

Size bounded(Size size, int max_side) {
  const double factor = max_side / nominal_side(size);
  return factor >= 1 ? size : scaled(size, factor);
}

Image bounded(Image image, int max_side) {
  const Size size = bounded(image.size(), max_side);
  return size == image.size() ? std::move(image) : resized(image, size);
}

}  // namespace bow
