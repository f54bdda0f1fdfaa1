#include "bow/vocab/bag.h"

#include <algorithm>
#include <cmath>

#include "bow/base/support/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/vocab/bag.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

/// Computes the signatures of words and features. A residual along the axes is the feature's projection minus
/// that of its word's centre.
void signatures_kernel(std::span<const Assignment> by_word, const Vocabulary& vocabulary,
                       const int32_t* features, Quantised& out) {
  const I32 d;
  constexpr size_t kVectors = kDescriptorSize / kLanes;
  constexpr size_t kWordsAtOnce = 48;  // their projections fit in the L1 cache
  const auto signs = [&](const Ints* values) HWY_ATTR {
    uint64_t bits = 0;
    for (size_t v = 0; v < kVectors / 2; ++v) bits |= mask_bits(d, values[v] < hn::Zero(d)) << (v * kLanes);
    return bits;
  };
  std::vector<WordId> words;
  std::vector<const uint8_t*> centres;
  for (const Assignment& assignment : by_word) {
    if (!words.empty() && words.back() == assignment.word) continue;
    words.push_back(assignment.word);
    centres.push_back(vocabulary.centres()[assignment.word]);
  }
  const ByteMatrix& axes = vocabulary.axes();
  std::vector<int32_t> projected;
  auto next = by_word.begin();
  for (size_t w = 0; w < words.size(); ++w) {
    if (w % kWordsAtOnce == 0)
      projected = axes.project(std::span(centres).subspan(w, std::min(kWordsAtOnce, words.size() - w)));
    const int32_t* centre = &projected[w % kWordsAtOnce * kDescriptorSize];
    Ints sums[kVectors];
    for (Ints& sum : sums) sum = hn::Zero(d);
    uint16_t count = 0;
    bool voted = false;
    for (; next != by_word.end() && next->word == words[w]; ++next) {
      const int32_t* feature = features + next->feature * kDescriptorSize;
      const Ints votes = hn::Set(d, next->votes ? -1 : 0);
      Ints residual[kVectors];
      for (size_t v = 0; v < kVectors; ++v) {
        residual[v] = hn::LoadU(d, feature + v * kLanes) - hn::LoadU(d, centre + v * kLanes);
        // The shift prevents overflow even if all of a photo's features have this word.
        sums[v] += hn::ShiftRight<6>(residual[v]) & votes;
      }
      count += static_cast<uint16_t>(next->counted);
      voted |= next->votes;
      if (next->located) out.features.push_back({words[w], next->feature, signs(residual)});
    }
    if (!voted) continue;
    out.bag.words.push_back(words[w]);
    out.bag.counts.push_back(count);
    out.bag.signatures.push_back({signs(sums), signs(sums + kVectors / 2)});
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "bow/base/support/buckets.h"

namespace bow {

HWY_EXPORT(signatures_kernel);

namespace {

/// A radix sort, on ten bits of the word at a time.
std::vector<Assignment> sorted_by_word(std::vector<Assignment> assignments, size_t words) {
  std::vector<Assignment> sorted(assignments.size());
  for (int shift = 0; (words - 1) >> shift != 0; shift += 10) {
    const Buckets order(sorted.size(), 1024, [&](size_t i) { return assignments[i].word >> shift & 1023; });
    for (size_t i = 0; i < sorted.size(); ++i) sorted[i] = assignments[order.members[i]];
    assignments.swap(sorted);
  }
  return assignments;
}

}  // namespace

Quantised quantise(const Vocabulary& vocabulary, std::span<const Descriptor> descriptors, Purpose purpose) {
  const std::vector<Assignment> by_word =
      sorted_by_word(vocabulary.assign(descriptors, purpose), vocabulary.size());
  const std::vector<int32_t> features = vocabulary.axes().project(Vectors(descriptors).pointers());
  Quantised result;
  result.features.reserve(by_word.size());
  HWY_DYNAMIC_DISPATCH(signatures_kernel)(by_word, vocabulary, features.data(), result);
  return result;
}

std::vector<uint8_t> random_axes(uint64_t seed) {
  Random random(seed);
  std::vector<std::array<double, kDescriptorSize>> axes(kDescriptorSize);
  std::vector<uint8_t> bytes;
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    for (double& value : *axis) value = static_cast<double>(random() % 2001) - 1000;
    for (auto earlier = axes.begin(); earlier != axis; ++earlier) {  // Gram-Schmidt
      const double overlap = std::inner_product(axis->begin(), axis->end(), earlier->begin(), 0.0);
      for (size_t i = 0; i < kDescriptorSize; ++i) (*axis)[i] -= overlap * (*earlier)[i];
    }
    const double length = std::sqrt(std::inner_product(axis->begin(), axis->end(), axis->begin(), 0.0));
    for (double& value : *axis) {
      value /= length;
      bytes.push_back(static_cast<uint8_t>(128 + std::clamp(std::lround(320 * value), -127L, 127L)));
    }
  }
  return bytes;
}

}  // namespace bow
#endif
