#include "bow/vocab/quantise/signature.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/vocab/quantise/signature.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {
namespace {

constexpr size_t kStep = 2 * kLanes;
constexpr size_t kVectors = kMappedSize / kStep;

/// Writes the magnitudes of the residual's components, and returns their signs.
HWY_INLINE Signature subtract(PointAndCentre pair, Shorts* magnitudes) {
  const I16 d;
  const hn::Rebind<uint8_t, I16> bytes;
  Signature signs = 0;
  for (size_t v = 0; v < kVectors; ++v) {
    const Shorts difference = hn::PromoteTo(d, hn::LoadU(bytes, pair.point + v * kStep)) -
                              hn::PromoteTo(d, hn::LoadU(bytes, pair.centre + v * kStep));
    signs |= mask_bits(d, difference > hn::Zero(d)) << (v * kStep);
    magnitudes[v] = hn::Abs(difference);
  }
  return signs;
}

HWY_INLINE int32_t dot(const Shorts* left, const Shorts* right) {
  Ints sums = hn::Zero(I32());
  for (size_t v = 0; v < kVectors; ++v) sums += pair_products(left[v], right[v]);
  return hn::GetLane(hn::SumOfLanes(I32(), sums));
}

}  // namespace

void signatures_kernel(std::span<const PointAndCentre> pairs, Signature* out) {
  Shorts unused[kVectors];
  for (const PointAndCentre& pair : pairs) *out++ = subtract(pair, unused);
}

void residuals_kernel(std::span<const PointAndCentre> pairs, Residual* out, float* squared_lengths) {
  // The step between magnitudes, in deviations of a component. It loses least of a Gaussian.
  constexpr float kLevelStep = 0.35F;
  constexpr int kHeadroom = 6;  // lets a factor below one scale the magnitudes up
  const I16 d;
  Shorts ones[kVectors];
  for (Shorts& one : ones) one = hn::Set(d, 1);
  for (size_t i = 0; i < pairs.size(); ++i) {
    Shorts levels[kVectors];
    Residual residual = Residual::of_signs(subtract(pairs[i], levels));
    squared_lengths[i] = static_cast<float>(dot(levels, levels));
    if (squared_lengths[i] > 0) {
      const float step = kLevelStep * std::sqrt(squared_lengths[i] / kMappedSize);
      const Shorts factor = hn::Set(d, static_cast<int16_t>((1 << (15 - kHeadroom)) / step));
      residual.planes = {};
      for (size_t v = 0; v < kVectors; ++v) {
        levels[v] = hn::Min(hn::MulFixedPoint15(hn::ShiftLeft<kHeadroom>(levels[v]), factor),
                            hn::Set(d, (1 << Residual::kPlanes) - 1));
        for (size_t p = 0; p < Residual::kPlanes; ++p)
          residual.planes[p] |= mask_bits(d, hn::TestBit(levels[v], hn::Set(d, static_cast<int16_t>(1 << p))))
                                << (v * kStep);
      }
      residual.total = dot(levels, ones);
      residual.unit =
          1 / std::sqrt(static_cast<float>(kMappedSize) * static_cast<float>(dot(levels, levels)));
    }
    out[i] = residual;
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(signatures_kernel);
HWY_EXPORT(residuals_kernel);

std::vector<Signature> signatures_of(std::span<const PointAndCentre> pairs) {
  std::vector<Signature> signatures(pairs.size());
  HWY_DYNAMIC_DISPATCH(signatures_kernel)(pairs, signatures.data());
  return signatures;
}

void find_residuals(std::span<const PointAndCentre> pairs, Residual* residuals, float* squared_lengths) {
  HWY_DYNAMIC_DISPATCH(residuals_kernel)(pairs, residuals, squared_lengths);
}

}  // namespace bow
#endif
