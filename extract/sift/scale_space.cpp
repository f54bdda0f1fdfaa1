#include "bow/extract/sift/scale_space.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "bow/base/os/huge_pages.h"
#include "bow/base/support/buckets.h"
#include "bow/extract/sift/blur.h"
#include "bow/extract/sift/extrema.h"

namespace bow::sift {
namespace {

constexpr int kSmallestOctave = 2 * kBorder + 3;

// The rows in each layer's ring buffer; zero keeps the whole layer. A ring must hold the rows by which its
// layer runs ahead of the last layer (the sum of the blur radii between them), plus those that refinement
// looks back at.
constexpr std::array<int, kLayers> kRingRows = {64, 0, 0, 0, 32, 16};
constexpr int kDoubledRingRows = 16;

int round_up(int value, int step) { return (value + step - 1) / step * step; }

}  // namespace

void ScaleSpace::lay_out(Size size) {
  octaves_.clear();
  float pixel_size = 0.5F;
  const Size doubled{2 * size.width, 2 * size.height};
  for (Size at = doubled; std::min(at.width, at.height) >= kSmallestOctave;
       at = {at.width / 2, at.height / 2}) {
    Octave& octave = octaves_.emplace_back();
    octave.pixel_size = pixel_size;
    octave.layers.fill({nullptr, at.width, at.height});
    pixel_size *= 2;
  }
  doubled_ = scratch_ = differences_ = {nullptr, doubled.width, doubled.height};

  std::vector<std::pair<Plane*, size_t>> offsets;
  size_t total = kRowAlignment;
  const auto place = [&](Plane& plane, int ring_rows) {
    // An odd number of cache lines, or the rows of a column would all compete for one cache set.
    plane.stride = (round_up(plane.width, kRowAlignment) + 2 * kRowAlignment) | kRowAlignment;
    plane.row_mask = ring_rows - 1;
    offsets.emplace_back(&plane, total);
    total +=
        static_cast<size_t>(plane.stride) * (ring_rows > 0 ? ring_rows : round_up(plane.height, kBlurRows));
  };
  place(doubled_, kDoubledRingRows);
  place(scratch_, kBlurRows);
  place(differences_, kDifferenceRows);
  for (Octave& octave : octaves_) {
    for (int layer = 0; layer < kLayers; ++layer) place(octave.layers[layer], kRingRows[layer]);
  }

  if (memory_.size() < total + kRowAlignment) {
    reserve_on_huge_pages(memory_, total + kRowAlignment);
    memory_.resize(total + kRowAlignment);
  }
  void* start = memory_.data();
  size_t space = memory_.size() * sizeof(int16_t);
  std::align(kRowAlignment * sizeof(int16_t), total * sizeof(int16_t), start, space);
  for (const auto& [plane, offset] : offsets) plane->pixels = static_cast<int16_t*>(start) + offset;
}

void ScaleSpace::advance(size_t octave, int layer, int rows, const Image& grey) {
  const Plane& plane = octaves_[octave].layers[layer];
  for (int& done = rows_done_[layer]; done < std::min(rows, plane.height); done += kBlurRows) {
    const int needed = std::min(plane.height, done + kBlurRows + kBlurRadius[layer]);
    if (layer > 0) {
      advance(octave, layer - 1, needed, grey);
      blur_rows(octaves_[octave].layers[layer - 1], layer, done, scratch_, plane);
    } else if (octave > 0) {
      halve_rows(octaves_[octave - 1].layers[kLevels], done, plane);
    } else {
      for (; doubled_rows_ < needed; ++doubled_rows_) double_row(grey, doubled_rows_, scratch_, doubled_);
      blur_rows(doubled_, 0, done, scratch_, plane);
    }
  }
}

std::vector<Keypoint> ScaleSpace::build(const Image& grey, double contrast) {
  lay_out(grey.size());
  doubled_rows_ = 0;
  std::vector<Keypoint> keypoints;
  for (size_t octave = 0; octave < octaves_.size(); ++octave) {
    rows_done_.fill(0);
    const int height = octaves_[octave].layers[0].height;
    ExtremaFinder finder(octaves_[octave], differences_, contrast, keypoints);
    for (int y = kBorder; y < height - kBorder; ++y) {
      advance(octave, kLayers - 1, y + kReach + 1, grey);
      finder.search_row(y);
    }
    advance(octave, kLevels, height, grey);
  }
  return keypoints;
}

int ScaleSpace::level_number(float scale) const {
  const auto steps = static_cast<int>(std::lrint(kLevels * std::log2(scale / (0.5F * kBaseSigma))));
  return std::clamp(steps - 1, 0, kLevels * static_cast<int>(octaves_.size()) - 1);
}

ScaleSpace::Level ScaleSpace::level_of(float scale) const {
  const int level = level_number(scale);
  const Octave& octave = octaves_[level / kLevels];
  return {octave, octave.layers[1 + level % kLevels]};
}

std::vector<uint32_t> ScaleSpace::memory_order(std::span<const Keypoint> keypoints, float blur) const {
  constexpr uint32_t kBandRows = 32;
  constexpr uint32_t kColumnsPerStep = 64;
  std::vector<uint32_t> keys;
  keys.reserve(keypoints.size());
  for (const Keypoint& point : keypoints) {
    const auto level = static_cast<uint32_t>(level_number(blur * point.scale));
    const float pixel_size = octaves_[level / kLevels].pixel_size;
    keys.push_back(level << 16 | static_cast<uint32_t>(point.y / pixel_size) / kBandRows % 512 << 7 |
                   static_cast<uint32_t>(point.x / pixel_size) / kColumnsPerStep % 128);
  }
  return order_of(keys);
}

}  // namespace bow::sift
