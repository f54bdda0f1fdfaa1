#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "bow/extract/global/parts.h"
#include "bow/extract/opencv.h"

namespace bow::appearance {
namespace {

/// A group of pixels of similar colour.
struct Blob {
  cv::Vec3f lab;
  float pixels = 0;
};

/// Written out because cv::cvtColor takes longer to build its lookup tables than a whole search takes.
cv::Vec3f lab_of_srgb(cv::Vec3f rgb) {
  for (float& c : rgb.val) c = c > 0.04045F ? std::pow((c + 0.055F) / 1.055F, 2.4F) : c / 12.92F;
  // To XYZ, each row divided by the D65 white.
  cv::Vec3f f =
      cv::Matx33f(0.43395F, 0.37622F, 0.18983F, 0.21267F, 0.71516F, 0.07217F, 0.01776F, 0.10948F, 0.87276F) *
      rgb;
  for (float& c : f.val) c = c > 0.008856F ? std::cbrt(c) : 7.787F * c + 16.F / 116;
  return {116 * f[1] - 16, 500 * (f[0] - f[1]), 200 * (f[1] - f[2])};
}

/// The mean colour of each occupied cell of an 8 x 8 x 8 grid: a few hundred points to cluster at most.
std::vector<Blob> coarse_colours(const Image& rgb) {
  std::vector<cv::Vec4i> cells(512);
  for (const uint8_t* p = rgb.row(0); p != rgb.row(rgb.height); p += 3)
    cells[(p[0] / 32 * 8 + p[1] / 32) * 8 + p[2] / 32] += cv::Vec4i(p[0], p[1], p[2], 1);
  std::vector<Blob> blobs;
  for (const cv::Vec4f cell : cells) {
    if (cell[3] > 0) blobs.push_back({lab_of_srgb(cv::Vec3f(cell.val) / (255 * cell[3])), cell[3]});
  }
  return blobs;
}

float squared_gap(const Blob& a, const Blob& b) { return (a.lab - b.lab).dot(a.lab - b.lab); }

/// Deterministic k-means++ seeding: each new centre is the blob with the largest weighted squared distance to
/// its nearest centre so far.
std::vector<Blob> seed_centres(const std::vector<Blob>& blobs) {
  std::vector<Blob> centres;
  std::vector<float> errors(blobs.size());
  for (size_t i = 0; i < blobs.size(); ++i) errors[i] = blobs[i].pixels * 1e6F;
  while (centres.size() < std::min<size_t>(kDominantColours, blobs.size())) {
    centres.push_back(blobs[std::max_element(errors.begin(), errors.end()) - errors.begin()]);
    for (size_t i = 0; i < blobs.size(); ++i)
      errors[i] = std::min(errors[i], blobs[i].pixels * squared_gap(blobs[i], centres.back()));
  }
  return centres;
}

/// One round of weighted k-means.
std::vector<Blob> recentred(const std::vector<Blob>& centres, const std::vector<Blob>& blobs) {
  std::vector<Blob> sums(centres.size());
  std::vector<float> gaps(centres.size());
  for (const Blob& blob : blobs) {
    for (size_t i = 0; i < centres.size(); ++i) gaps[i] = squared_gap(blob, centres[i]);
    Blob& sum = sums[std::min_element(gaps.begin(), gaps.end()) - gaps.begin()];
    sum.lab += blob.lab * blob.pixels;
    sum.pixels += blob.pixels;
  }
  std::erase_if(sums, [](const Blob& sum) { return sum.pixels == 0; });
  for (Blob& sum : sums) sum.lab /= sum.pixels;
  return sums;
}

}  // namespace

std::vector<float> colour_histogram(const Image& rgb) {
  Image hsv(rgb.size(), 3);
  cv::cvtColor(as_mat(rgb), as_mat(hsv), cv::COLOR_RGB2HSV_FULL);
  std::array<int, sizeof(Appearance::colour)> counts{};
  for (const uint8_t* p = hsv.row(0); p != hsv.row(hsv.height); p += 3)
    ++counts[(p[0] * kHues / 256 * kSaturations + p[1] * kSaturations / 256) * kValues +
             p[2] * kValues / 256];
  return {counts.begin(), counts.end()};
}

decltype(Appearance::palette) dominant_colours(const Image& rgb) {
  const std::vector<Blob> blobs = coarse_colours(rgb);
  std::vector<Blob> centres = seed_centres(blobs);
  for (int round = 0; round < 3; ++round) centres = recentred(centres, blobs);

  decltype(Appearance::palette) palette{};
  // Rounding the running total, not each weight, makes the weights add up exactly.
  const auto pixels = static_cast<float>(rgb.width * rgb.height);
  float running = 0;
  const auto byte = [](float value) { return cv::saturate_cast<uint8_t>(value); };
  for (size_t i = 0; i < centres.size(); ++i) {
    const uint8_t before = byte(255 * running / pixels);
    running += centres[i].pixels;
    const auto weight = static_cast<uint8_t>(byte(255 * running / pixels) - before);
    const cv::Vec3f& lab = centres[i].lab;
    if (weight > 0) palette[i] = {weight, byte(lab[0]), byte(lab[1] + 128), byte(lab[2] + 128)};
  }
  std::sort(palette.rbegin(), palette.rend());
  return palette;
}

}  // namespace bow::appearance
