#include "bow/vocab/quantise/projection.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/vocab/quantise/projection.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

void projection_kernel(const uint8_t* direction, const uint8_t* descriptors,
                       std::span<const uint32_t> members, int32_t* out) {
  constexpr size_t kStep = 2 * kLanes;
  constexpr size_t kLookAhead = 24;
  const I16 d;
  const hn::Rebind<uint8_t, I16> bytes;
  Shorts weights[kDescriptorSize / kStep];
  for (size_t k = 0; k < std::size(weights); ++k)
    weights[k] = hn::Set(d, 128) - hn::PromoteTo(d, hn::LoadU(bytes, direction + k * kStep));
  for (size_t i = 0; i < members.size(); ++i) {
    const uint8_t* ahead =
        descriptors + members[std::min(i + kLookAhead, members.size() - 1)] * kDescriptorSize;
    for (const int offset : {0, 64, 127}) __builtin_prefetch(ahead + offset);
    const uint8_t* point = descriptors + members[i] * kDescriptorSize;
    Ints sums = hn::Zero(I32());
    for (size_t k = 0; k < std::size(weights); ++k)
      sums += pair_products(hn::PromoteTo(d, hn::LoadU(bytes, point + k * kStep)), weights[k]);
    out[i] = 2 * hn::GetLane(hn::SumOfLanes(I32(), sums));
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(projection_kernel);

std::vector<int32_t> project_on(const uint8_t* direction, Vectors descriptors,
                                std::span<const uint32_t> members) {
  std::vector<int32_t> projections(members.size());
  HWY_DYNAMIC_DISPATCH(projection_kernel)(direction, descriptors.values.data(), members, projections.data());
  return projections;
}

}  // namespace bow
#endif
