#pragma once

#include <string>
#include <string_view>

#include "bow/vocab/bag.h"

namespace bow {

/// A keypoint in 32 bits, whatever the size of its photo: 10 each for x and y as shares of the width and
/// height, 6 for the scale as a share of the longest side, and 6 for the angle.
struct PackedKeypoint {
  static constexpr int kPositionSteps = 1024;
  static constexpr int kScaleStepsPerOctave = 6;
  static constexpr int kAngleSteps = 64;

  static PackedKeypoint of(const Keypoint& keypoint, Size size);

  float x() const { return (static_cast<float>(bits & 1023) + 0.5F) / kPositionSteps; }
  float y() const { return (static_cast<float>(bits >> 10 & 1023) + 0.5F) / kPositionSteps; }
  int scale_step() const { return static_cast<int>(bits >> 20 & 63); }
  int angle_step() const { return static_cast<int>(bits >> 26); }

  uint32_t bits = 0;
};

/// A photo's words and features. The last three arrays have an entry for each feature, sorted by word.
struct LocalFeatures {
  std::vector<WordId> words;
  std::vector<WordId> feature_words;
  std::vector<uint64_t> signatures;
  std::vector<PackedKeypoint> keypoints;
};

LocalFeatures local_features_of(const Quantised& quantised, const Features& features);

/// About 13 bytes a feature.
std::string pack_features(const LocalFeatures& layout);

/// Throws DamageError unless `bytes` holds valid packed features for a vocabulary of `words` words.
LocalFeatures unpack_features(std::string_view bytes, size_t words);

}  // namespace bow
