#pragma once

#include <algorithm>

#include "bow/extract/features.h"

namespace bow {

/// A keypoint in 32 bits, whatever the size of its photo: 10 each for x and y as shares of the width and
/// height, 6 for the scale as a share of the longest side, and 6 for the angle.
struct PackedKeypoint {
  static constexpr int kPositionSteps = 1024;
  static constexpr int kScaleStepsPerOctave = 6;
  static constexpr int kAngleSteps = 64;

  /// The log2 of the smallest scale that can be stored, as a share of the longest side.
  static constexpr float kFinestOctave = -12.5F;

  static PackedKeypoint of(const Keypoint& keypoint, Size size);
  Keypoint unpacked(Size size) const;
  /// The scale of a step, as a share of the longest side.
  static float sigma_of(int scale_step);

  float x() const { return (static_cast<float>(bits & 1023) + 0.5F) / kPositionSteps; }
  float y() const { return (static_cast<float>(bits >> 10 & 1023) + 0.5F) / kPositionSteps; }
  int scale_step() const { return static_cast<int>(bits >> 20 & 63); }
  int angle_step() const { return static_cast<int>(bits >> 26); }

  bool operator==(const PackedKeypoint&) const = default;

  uint32_t bits = 0;
};

/// A photo's size in units of its longest side. Scoring and geometric verification work in these units.
struct Extent {
  explicit Extent(Size size)
      : pixels(static_cast<float>(std::max({size.width, size.height, 1}))),
        width(static_cast<float>(size.width) / pixels),
        height(static_cast<float>(size.height) / pixels) {}

  Point operator()(PackedKeypoint keypoint) const { return {keypoint.x() * width, keypoint.y() * height}; }

  float area() const { return width * height; }
  bool contains(Point point) const {
    return point.x >= 0 && point.y >= 0 && point.x < width && point.y < height;
  }

  float pixels;  ///< the length of the longest side
  float width;
  float height;
};

}  // namespace bow
