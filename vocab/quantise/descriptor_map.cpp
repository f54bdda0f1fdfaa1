#include "bow/vocab/quantise/descriptor_map.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/vocab/quantise/descriptor_map.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

void map_kernel(const int32_t* projections, size_t count, const int32_t* origin, float gain, uint8_t* out) {
  constexpr float kLength = 280;  // a component then has a deviation of 35, and seldom leaves its byte
  constexpr int kShift = 7;       // keeps the sum of the squares within 32 bits
  constexpr size_t kVectors = kMappedSize / kLanes;
  const I32 d;
  const hn::Rebind<uint8_t, I32> bytes;
  for (size_t i = 0; i < count; ++i, projections += kMappedSize, out += kMappedSize) {
    Ints values[kVectors];
    Ints squares = hn::Zero(d);
    for (size_t v = 0; v < kVectors; ++v) {
      values[v] = hn::LoadU(d, origin + v * kLanes) - hn::LoadU(d, projections + v * kLanes);
      squares += hn::ShiftRight<kShift>(values[v]) * hn::ShiftRight<kShift>(values[v]);
    }
    const hn::RebindToUnsigned<I32> du;
    const uint32_t sum = hn::GetLane(hn::SumOfLanes(du, hn::BitCast(du, squares)));
    const Floats factor =
        splat(gain > 0 ? gain : kLength / (1 << kShift) / std::sqrt(static_cast<float>(sum) + 1));
    for (size_t v = 0; v < kVectors; ++v) {
      const Ints rounded = hn::NearestInt(hn::ConvertTo(F32(), values[v]) * factor) + hn::Set(d, 128);
      hn::StoreU(hn::DemoteTo(bytes, rounded), bytes, out + v * kLanes);
    }
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(map_kernel);

namespace {

// An axis of format 1 is 320 long, and ByteMatrix::project doubles that. A descriptor's difference from one
// with kMeanBin in every bin is projected, and scaled by 0.75 to fit a byte.
constexpr float kAxisGain = 0.75F / 640;
constexpr uint8_t kMeanBin = 38;

}  // namespace

DescriptorMap::DescriptorMap(Vectors directions, std::span<const uint8_t> mean, float gain)
    : directions_(ByteMatrix::of_directions(directions)),
      origin_(directions_.project(std::array{mean.data()})),
      gain_(gain) {}

DescriptorMap::DescriptorMap(const LearnedWhitening& whitening)
    : DescriptorMap({whitening.directions, kDescriptorSize}, whitening.mean, 0) {}

DescriptorMap::DescriptorMap(Vectors axes)
    : DescriptorMap(axes.slice(0, kMappedSize), std::vector<uint8_t>(kDescriptorSize, kMeanBin), kAxisGain) {}

std::vector<uint8_t> DescriptorMap::operator()(Vectors descriptors) const {
  constexpr size_t kAtOnce = 96;  // their projections fit in the L1 cache
  std::vector<uint8_t> mapped(descriptors.size() * kMappedSize);
  for (size_t first = 0; first < descriptors.size(); first += kAtOnce) {
    const Vectors some = descriptors.slice(first, std::min(first + kAtOnce, descriptors.size()));
    const std::vector<int32_t> projections = directions_.project(some.pointers());
    HWY_DYNAMIC_DISPATCH(map_kernel)
    (projections.data(), some.size(), origin_.data(), gain_, &mapped[first * kMappedSize]);
  }
  return mapped;
}

}  // namespace bow
#endif
