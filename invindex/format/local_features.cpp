#include "bow/invindex/format/local_features.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "bow/base/error.h"
#include "bow/base/io/bytes.h"

namespace bow {
namespace {

/// The log2 of the smallest scale that can be stored, as a share of the photo's longest side.
constexpr float kFinestOctave = -12.5F;
// Each word is a varint: its difference from the previous word, then two bits for its feature count. The
// value kCountEscape means three or more, and the remainder follows in another varint.
constexpr uint32_t kCountEscape = 3;

[[noreturn]] void throw_inconsistent() { throw DamageError("the features of a photo contradict themselves"); }

void put_varint(std::string& bytes, uint32_t value) {
  for (; value >= 128; value >>= 7) bytes.push_back(static_cast<char>(value | 128));
  bytes.push_back(static_cast<char>(value));
}

uint32_t take_varint(std::string_view& bytes) {
  uint32_t value = 0;
  for (int shift = 0; shift < 28 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= (byte & 127U) << shift;
    if (byte < 128) return value;
  }
  throw_inconsistent();
}

template <class T>
void take_array(std::string_view& bytes, size_t count, std::vector<T>& values) {
  if (bytes.size() < count * sizeof(T)) throw_inconsistent();
  values.resize(count);
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values.data()), count * sizeof(T)));
}

}  // namespace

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

LocalFeatures local_features_of(const Quantised& quantised, const Features& features) {
  LocalFeatures layout{quantised.bag.words, {}, {}, {}};
  for (const QuantisedFeature& feature : quantised.features) {
    layout.feature_words.push_back(feature.word);
    layout.signatures.push_back(feature.signature);
    layout.keypoints.push_back(PackedKeypoint::of(features.keypoints[feature.feature], features.size));
  }
  return layout;
}

std::string pack_features(const LocalFeatures& layout) {
  std::string bytes;
  put_varint(bytes, static_cast<uint32_t>(layout.keypoints.size()));
  bytes.append(bytes_of(layout.signatures)).append(bytes_of(layout.keypoints));
  WordId last = 0;
  size_t feature = 0;
  for (const WordId word : layout.words) {
    uint32_t count = 0;
    for (; feature < layout.feature_words.size() && layout.feature_words[feature] == word; ++feature) ++count;
    put_varint(bytes, (word - last) << 2 | std::min(count, kCountEscape));
    if (count >= kCountEscape) put_varint(bytes, count - kCountEscape);
    last = word;
  }
  return bytes;
}

LocalFeatures unpack_features(std::string_view bytes, size_t words) {
  LocalFeatures layout;
  const size_t features = take_varint(bytes);
  take_array(bytes, features, layout.signatures);
  take_array(bytes, features, layout.keypoints);
  layout.words.reserve(bytes.size());
  // To avoid a mispredicted branch, each word is written kCountEscape times and the next overwrites the
  // excess.
  layout.feature_words.resize(features + kCountEscape);
  size_t filled = 0;
  for (WordId word = 0; !bytes.empty();) {
    const uint32_t code = take_varint(bytes);
    word += code >> 2;
    const bool more = (code & 3) == kCountEscape;
    const size_t count = (code & 3) + (more ? take_varint(bytes) : 0);
    if (word >= words || filled + count > features || (code >> 2 == 0 && !layout.words.empty()))
      throw_inconsistent();
    layout.words.push_back(word);
    std::fill_n(&layout.feature_words[filled], kCountEscape, word);
    if (more) std::fill_n(&layout.feature_words[filled], count, word);
    filled += count;
  }
  if (filled != features) throw_inconsistent();
  layout.feature_words.resize(features);
  return layout;
}

}  // namespace bow
