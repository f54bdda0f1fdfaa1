// By duality, any potentials f and g with f[i] + g[j] <= cost[i][j] give a lower bound on the transport cost.
// A few Sinkhorn iterations (Cuturi, 2013) estimate good potentials, and two minimisations make them
// feasible.

#include "bow/search/measures/palettes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/search/measures/dual_bound.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {
namespace {

constexpr size_t kSize = kDominantColours;
static_assert(kSize % kLanes == 0);

/// The entropic regularisation, in L*a*b* units. A smaller value gives a tighter bound but needs more
/// iterations.
constexpr float kRegularisation = 2.5F;
constexpr int kRounds = 12;

using Line = std::array<float, kSize>;
using Square = std::array<Line, kSize>;

HWY_INLINE Floats get(const Line& line, size_t at) { return hn::LoadU(F32(), &line[at]); }
HWY_INLINE void put(Floats value, Line& line, size_t at) { hn::StoreU(value, F32(), &line[at]); }

struct Side {
  explicit Side(const Palette& palette) {
    for (size_t i = 0; i < kSize; ++i) {
      weights[i] = static_cast<float>(palette[i][0]) / 255;
      for (size_t axis = 0; axis < 3; ++axis) colours[axis][i] = palette[i][axis + 1];
    }
  }

  Line weights;
  std::array<Line, 3> colours;
  /// One row for each colour of the other palette.
  Square costs;
  Square kernel;
  Line scales;
  Line potentials;
};

HWY_INLINE void fill_costs(Side& side, const Side& other) {
  for (size_t i = 0; i < kSize; ++i) {
    for (size_t at = 0; at < kSize; at += kLanes) {
      Floats square = splat(0);
      for (size_t axis = 0; axis < 3; ++axis) {
        const Floats gap = get(side.colours[axis], at) - splat(other.colours[axis][i]);
        square = hn::MulAdd(gap, gap, square);
      }
      const Floats cost = hn::Sqrt(square);
      put(cost, side.costs[i], at);
      // The floor keeps every scale within the range of a float.
      put(hn::Exp(F32(), hn::Max(cost * splat(-1 / kRegularisation), splat(-30))), side.kernel[i], at);
    }
  }
}

HWY_INLINE void rescale(Side& side, const Side& other) {
  for (size_t at = 0; at < kSize; at += kLanes) {
    std::array<Floats, 4> sums = {splat(0), splat(0), splat(0), splat(0)};
    for (size_t i = 0; i < kSize; ++i)
      sums[i % 4] = hn::MulAdd(get(side.kernel[i], at), splat(other.scales[i]), sums[i % 4]);
    put(get(side.weights, at) / ((sums[0] + sums[1]) + (sums[2] + sums[3])), side.scales, at);
  }
}

/// Sets the largest potentials that are feasible given the other side's, and returns their weighted sum.
HWY_INLINE float update_potentials(Side& side, const Side& other) {
  Floats objective = splat(0);
  for (size_t at = 0; at < kSize; at += kLanes) {
    Floats least = splat(1e4F);
    for (size_t i = 0; i < kSize; ++i) {
      if (other.weights[i] > 0) least = hn::Min(least, get(side.costs[i], at) - splat(other.potentials[i]));
    }
    put(least, side.potentials, at);
    objective = hn::MulAdd(least, get(side.weights, at), objective);
  }
  return hn::GetLane(hn::SumOfLanes(F32(), objective));
}

float bound_kernel(const Palette& first, const Palette& second) {
  Side a(first);
  Side b(second);
  fill_costs(a, b);
  fill_costs(b, a);
  a.scales = a.weights;
  for (int round = 0; round < kRounds; ++round) {
    rescale(b, a);
    rescale(a, b);
  }
  for (size_t at = 0; at < kSize; at += kLanes) {
    put(splat(kRegularisation) * hn::Log(F32(), hn::Max(get(a.scales, at), splat(1e-30F))), a.potentials, at);
  }
  const float objective = update_potentials(b, a);
  return objective + update_potentials(a, b);
}

}  // namespace
}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(bound_kernel);

float dual_bound(const Palette& a, const Palette& b) { return HWY_DYNAMIC_DISPATCH(bound_kernel)(a, b); }

}  // namespace bow
#endif
