// A pyramid of histograms of edge directions (Bosch, Zisserman and Muñoz, 2007).

#include <opencv2/imgproc.hpp>

#include "bow/extract/global/parts.h"
#include "bow/extract/opencv.h"

namespace bow::appearance {

std::vector<float> edge_histogram(const Image& grey) {
  cv::Mat_<float> dx;
  cv::Mat_<float> dy;
  cv::Sobel(as_mat(grey), dx, CV_32F, 1, 0);
  cv::Sobel(as_mat(grey), dy, CV_32F, 0, 1);
  cv::Mat_<float> strength;
  cv::Mat_<float> degrees;
  cv::cartToPolar(dx, dy, strength, degrees, true);
  // The square root keeps one strong outline from dominating all other edges.
  cv::sqrt(strength, strength);
  // Bins are centred on the horizontal and the vertical, where the edges of man-made objects concentrate.
  cv::Mat_<uint8_t> directions;
  degrees.convertTo(directions, CV_8U, kDirections / 360.0);

  std::vector<float> histogram(sizeof(Appearance::shape));
  const int side = grey.width / 4;
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      std::array<float, kDirections> sums{};
      for (int y = row * side; y < (row + 1) * side; ++y) {
        for (int x = column * side; x < (column + 1) * side; ++x)
          sums[directions(y, x) % kDirections] += strength(y, x);
      }
      for (const int cell : {0, 1 + row / 2 * 2 + column / 2, 5 + row * 4 + column}) {
        for (int i = 0; i < kDirections; ++i) histogram[cell * kDirections + i] += sums[i];
      }
    }
  }
  return histogram;
}

}  // namespace bow::appearance
