#include "bow/vocab/quantise/projection.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/vocab/quantise/projection.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

void projection_kernel(const uint8_t* direction, Vectors points, std::span<const uint32_t> members,
                       int32_t* out) {
  constexpr size_t kStep = 2 * kLanes;
  constexpr size_t kLookAhead = 24;
  const I16 d;
  const hn::Rebind<uint8_t, I16> bytes;
  const size_t vectors = points.dimension / kStep;
  Shorts weights[kDescriptorSize / kStep];
  for (size_t k = 0; k < vectors; ++k)
    weights[k] = hn::Set(d, 128) - hn::PromoteTo(d, hn::LoadU(bytes, direction + k * kStep));
  for (size_t i = 0; i < members.size(); ++i) {
    const uint8_t* ahead = points[members[std::min(i + kLookAhead, members.size() - 1)]];
    for (const size_t offset : {size_t{0}, points.dimension / 2, points.dimension - 1})
      __builtin_prefetch(ahead + offset);
    const uint8_t* point = points[members[i]];
    Ints sums = hn::Zero(I32());
    for (size_t k = 0; k < vectors; ++k)
      sums += pair_products(hn::PromoteTo(d, hn::LoadU(bytes, point + k * kStep)), weights[k]);
    out[i] = 2 * hn::GetLane(hn::SumOfLanes(I32(), sums));
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(projection_kernel);

std::vector<int32_t> project_on(const uint8_t* direction, Vectors points, std::span<const uint32_t> members) {
  std::vector<int32_t> projections(members.size());
  HWY_DYNAMIC_DISPATCH(projection_kernel)(direction, points, members, projections.data());
  return projections;
}

}  // namespace bow
#endif
