#include "bow/search/score/colour_similarity.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/search/score/colour_similarity.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

float colour_kernel(const Appearance& a, const Appearance& b) {
  const I16 d;
  constexpr size_t kBins = sizeof a.colour;
  constexpr size_t kStep = 2 * kLanes;
  Ints ab = hn::Zero(I32());
  Ints aa = ab;
  Ints bb = ab;
  const auto add = [&](size_t at, hn::Mask<I16> skipped) HWY_ATTR {
    const auto load = [&](const Appearance& from) HWY_ATTR {
      return hn::IfThenZeroElse(skipped,
                                hn::PromoteTo(d, hn::LoadU(hn::Rebind<uint8_t, I16>(), &from.colour[at])));
    };
    ab += pair_products(load(a), load(b));
    aa += pair_products(load(a), load(a));
    bb += pair_products(load(b), load(b));
  };
  for (size_t at = 0; at + kStep <= kBins; at += kStep) add(at, hn::FirstN(d, 0));
  add(kBins - kStep, hn::FirstN(d, kStep - kBins % kStep));
  const auto total = [](Ints sums)
                         HWY_ATTR { return static_cast<float>(hn::GetLane(hn::SumOfLanes(I32(), sums))); };
  return total(ab) / std::sqrt(total(aa) * total(bb) + 1);
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(colour_kernel);

float colour_similarity(const Appearance& a, const Appearance& b) {
  return HWY_DYNAMIC_DISPATCH(colour_kernel)(a, b);
}

}  // namespace bow
#endif
