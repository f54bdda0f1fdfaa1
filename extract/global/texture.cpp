// Uniform local binary patterns (Ojala, Pietikäinen and Mäenpää, 2002).

#include <bit>
#include <opencv2/core.hpp>

#include "bow/extract/global/parts.h"
#include "bow/extract/opencv.h"

namespace bow::appearance {
namespace {

/// A neighbour sets its bit when it is brighter than the centre by more than this. The first threshold is
/// just above noise; the second passes only strong contrast.
constexpr std::array<int, kTextureContrasts> kContrasts = {3, 20};

/// Maps a ring of eight neighbour bits to its bin. Each uniform ring, with at most two transitions between
/// dark and bright, has its own bin. All others go in the last.
constexpr auto kBinOfRing = [] {
  std::array<uint8_t, 256> bins{};
  uint8_t next = 0;
  for (unsigned ring = 0; ring < 256; ++ring) {
    const bool uniform = std::popcount(ring ^ std::rotr(static_cast<uint8_t>(ring), 1)) <= 2;
    bins[ring] = uniform ? next++ : kPatterns - 1;
  }
  return bins;
}();

/// The eight neighbours of each pixel of a row, clockwise, as bits. Compilers vectorise this.
void rings_of_row(const uint8_t* row, int stride, const uint8_t* limits, int width,
                  uint8_t* __restrict rings) {
  const std::array<int, 8> offsets = {-stride - 1, -stride, -stride + 1, 1,
                                      stride + 1,  stride,  stride - 1,  -1};
  for (int x = 0; x < width; ++x) {
    uint8_t ring = 0;
    for (int bit = 0; bit < 8; ++bit) ring |= row[x + offsets[bit]] > limits[x] ? 1 << bit : 0;
    rings[x] = ring;
  }
}

}  // namespace

void append_patterns(const Image& grey, std::vector<float>& histogram) {
  cv::Mat padded;
  cv::copyMakeBorder(as_mat(grey), padded, 1, 1, 1, 1, cv::BORDER_REFLECT_101);
  std::vector<uint8_t> rings(grey.width);
  for (const int contrast : kContrasts) {
    const cv::Mat limits = as_mat(grey) + contrast;
    // Four counters for each ring: adjacent pixels often have the same ring, and increments of one counter
    // would stall on each other.
    std::array<std::array<int, 4>, 256> counts{};
    for (int y = 0; y < grey.height; ++y) {
      rings_of_row(padded.ptr(y + 1, 1), padded.cols, limits.ptr(y), grey.width, rings.data());
      for (int x = 0; x < grey.width; x += 4) {
        for (int lane = 0; lane < 4; ++lane) ++counts[rings[x + lane]][lane];
      }
    }
    const size_t first = histogram.size();
    histogram.resize(first + kPatterns);
    for (size_t ring = 0; ring < counts.size(); ++ring) {
      for (const int count : counts[ring])
        histogram[first + kBinOfRing[ring]] +=
            static_cast<float>(count) / static_cast<float>(grey.pixels.size());
    }
  }
}

}  // namespace bow::appearance
