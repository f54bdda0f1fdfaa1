#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bow/extract/features.h"

namespace bow::sift {

constexpr int kLevels = 3;            ///< the layers searched for extrema in each octave
constexpr int kLayers = kLevels + 3;  ///< the blurred layers in each octave
constexpr float kBaseSigma = 1.6F;

/// Pixels are 16-bit fixed point, (grey - 128) * kGreyStep. Compared with float, this gives twice the SIMD
/// lanes, half the memory and the same result on every CPU. The sum of two pixels does not overflow.
constexpr int kGreyStep = 112;

/// Rows start on a multiple of this many pixels, and have as many spare at their end.
constexpr int kRowAlignment = 32;

/// A blurred image, or only its latest rows.
struct Plane {
  int16_t* row(int y) const { return pixels + static_cast<ptrdiff_t>(y & row_mask) * stride; }

  int16_t* pixels = nullptr;
  int width = 0;
  int height = 0;
  int stride = 0;
  int row_mask = -1;  ///< the rows of a ring buffer minus one, or all ones for a whole image
};

struct Octave {
  /// An image coordinate in the pixel indices of this octave, and back.
  float to_index(float coordinate) const { return (coordinate - 0.25F) / pixel_size; }
  float to_coordinate(float index) const { return index * pixel_size + 0.25F; }

  std::array<Plane, kLayers> layers;
  float pixel_size = 0;  ///< in pixels of the image
};

/// The Gaussian pyramid. All layers of an octave advance together, a few rows at a time, so each reads
/// the one before it from cache. Only the layers that descriptors read are kept whole.
class ScaleSpace {
 public:
  /// Builds the pyramid of `grey`, reusing the previous one's memory, and returns its extrema, without
  /// angles.
  std::vector<Keypoint> build(const Image& grey, double contrast);

  /// Where the neighbourhood of a keypoint is read.
  struct Level {
    const Octave& octave;
    const Plane& plane;
  };
  Level level_of(float scale) const;

  /// The indices of `keypoints` in the order in which their neighbourhoods lie in memory, if each is read at
  /// `blur` times its scale. Neighbours then find each other's pixels in cache.
  std::vector<uint32_t> memory_order(std::span<const Keypoint> keypoints, float blur) const;

 private:
  int level_number(float scale) const;
  void lay_out(Size size);
  void advance(size_t octave, int layer, int rows, const Image& grey);

  std::vector<int16_t> memory_;
  std::vector<Octave> octaves_;
  Plane doubled_;
  Plane scratch_;
  Plane differences_;
  int doubled_rows_ = 0;
  std::array<int, kLayers> rows_done_{};
};

}  // namespace bow::sift
