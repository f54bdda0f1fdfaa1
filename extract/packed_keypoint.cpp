#include "bow/extract/packed_keypoint.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bow {

PackedKeypoint PackedKeypoint::of(const Keypoint& keypoint, Size size) {
  const auto step = [](float value, int steps) {
    return static_cast<uint32_t>(std::clamp(static_cast<int>(value), 0, steps - 1));
  };
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  const float octaves = std::log2(keypoint.scale / std::max(width, height)) - kFinestOctave;
  const auto angle = static_cast<uint32_t>(std::lrint(keypoint.angle * kAngleSteps / (2 * std::numbers::pi)));
  return {step(keypoint.x / width * kPositionSteps, kPositionSteps) |
          step(keypoint.y / height * kPositionSteps, kPositionSteps) << 10 |
          step(octaves * kScaleStepsPerOctave, 64) << 20 | angle << 26};
}

}  // namespace bow
