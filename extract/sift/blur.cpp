#include "bow/extract/sift/blur.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/extract/sift/blur.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {
namespace {

using sift::kBlurRows;
using sift::Plane;

constexpr int kStep = 2 * kLanes;

/// Mirrors a position about the first and last pixel. Octaves are larger than any blur radius.
int reflect(int at, int size) { return std::max(0, at < 0 ? -at : at >= size ? 2 * size - 2 - at : at); }

/// Half of a Gaussian, centre first, in 15-bit fractions that add up to exactly one.
template <int kLayer>
auto gaussian_taps() {
  const auto sigma_of = [](int layer) { return sift::kBaseSigma * std::exp2(1.0 * layer / sift::kLevels); };
  const double before = kLayer == 0 ? 1 : sigma_of(kLayer - 1);  // the doubled photo is taken to have sigma 1
  const double variance = sigma_of(kLayer) * sigma_of(kLayer) - before * before;
  constexpr int kRadius = sift::kBlurRadius[kLayer];
  double sum = 0;
  for (int i = -kRadius; i <= kRadius; ++i) sum += std::exp(-i * i / (2 * variance));
  std::array<int16_t, kRadius + 1> taps{};
  int centre = 1 << 15;
  for (int i = 1; i <= kRadius; ++i) {
    taps[i] = static_cast<int16_t>(std::lround((1 << 15) * std::exp(-i * i / (2 * variance)) / sum));
    centre -= 2 * taps[i];
  }
  taps[0] = static_cast<int16_t>(centre);
  return taps;
}

template <int kLayer>
void blur_layer(const Plane& source, int y, const Plane& scratch, const Plane& target) {
  constexpr int kRadius = sift::kBlurRadius[kLayer];
  constexpr int kWindow = 2 * kRadius + kBlurRows;
  static const auto weights = gaussian_taps<kLayer>();
  const I16 d;
  const int width = source.width;
  Shorts taps[kRadius + 1];
  for (int i = 0; i <= kRadius; ++i) taps[i] = hn::Set(d, weights[i]);
  const int16_t* rows[kWindow];
  for (int i = 0; i < kWindow; ++i) rows[i] = source.row(reflect(y - kRadius + i, source.height));
  int16_t* between[kBlurRows];
  for (int r = 0; r < kBlurRows; ++r) between[r] = scratch.row(r);

  for (int x = 0; x < width; x += kStep) {
    Shorts column[kWindow];
    BOW_UNROLL(32)
    for (int i = 0; i < kWindow; ++i) column[i] = hn::Load(d, rows[i] + x);
    BOW_UNROLL(4)
    for (int r = 0; r < kBlurRows; ++r) {
      const Shorts* centre = column + kRadius + r;
      Shorts sum = hn::MulFixedPoint15(*centre, taps[0]);
      BOW_UNROLL(16)
      for (int i = 1; i <= kRadius; ++i) sum += hn::MulFixedPoint15(centre[-i] + centre[i], taps[i]);
      hn::Store(sum, d, between[r] + x);
    }
  }
  for (int16_t* row : between) {
    for (int i = 1; i <= kRadius; ++i) {
      row[-i] = row[i];
      row[width - 1 + i] = row[width - 1 - i];
    }
  }
  for (int r = 0; r < kBlurRows; ++r) {
    const int16_t* in = between[r];
    int16_t* out = target.row(y + r);
    for (int x = 0; x < width; x += kStep) {
      Shorts sum = hn::MulFixedPoint15(hn::Load(d, in + x), taps[0]);
      BOW_UNROLL(16)
      for (int i = 1; i <= kRadius; ++i) {
        sum += hn::MulFixedPoint15(hn::LoadU(d, in + x - i) + hn::LoadU(d, in + x + i), taps[i]);
      }
      hn::Store(sum, d, out + x);
    }
  }
}

}  // namespace

void blur_kernel(const Plane& source, int layer, int y, const Plane& scratch, const Plane& target) {
  constexpr std::array kBlurs = {blur_layer<0>, blur_layer<1>, blur_layer<2>,
                                 blur_layer<3>, blur_layer<4>, blur_layer<5>};
  kBlurs[layer](source, y, scratch, target);
}

void double_kernel(const Image& grey, int y, const Plane& scratch, const Plane& target) {
  const I16 d;
  const hn::Rebind<uint8_t, I16> bytes;
  const int width = grey.width;
  const uint8_t* near = grey.row(y / 2);
  const uint8_t* far = grey.row(std::clamp(y / 2 + (y % 2 == 0 ? -1 : 1), 0, grey.height - 1));
  constexpr int kGain = sift::kGreyStep / 16;  // the bilinear weights add up to 16
  const Shorts three = hn::Set(d, 3);
  int16_t* mixed = scratch.row(0);
  int x = 0;
  for (; x + kStep <= width; x += kStep) {
    const Shorts sum =
        three * hn::PromoteTo(d, hn::LoadU(bytes, near + x)) + hn::PromoteTo(d, hn::LoadU(bytes, far + x));
    hn::Store((sum - hn::Set(d, 4 * 128)) * hn::Set(d, kGain), d, mixed + x);
  }
  for (; x < width; ++x) mixed[x] = static_cast<int16_t>((3 * near[x] + far[x] - 4 * 128) * kGain);
  mixed[-1] = mixed[0];
  mixed[width] = mixed[width - 1];

  const hn::RebindToUnsigned<I16> du;
  auto* out = reinterpret_cast<uint16_t*>(target.row(y));
  for (ptrdiff_t at = 0; at < width; at += kStep) {
    const Shorts centre = three * hn::Load(d, mixed + at);
    hn::StoreInterleaved2(hn::BitCast(du, centre + hn::LoadU(d, mixed + at - 1)),
                          hn::BitCast(du, centre + hn::LoadU(d, mixed + at + 1)), du, out + 2 * at);
  }
}

void halve_kernel(const Plane& source, int y, const Plane& target) {
  const I16 d;
  for (int row = y; row < std::min(y + kBlurRows, target.height); ++row) {
    const int16_t* in = source.row(2 * row);
    int16_t* out = target.row(row);
    for (ptrdiff_t x = 0; x < target.width; x += kStep) {
      hn::Store(hn::ConcatEven(d, hn::Load(d, in + 2 * x + kStep), hn::Load(d, in + 2 * x)), d, out + x);
    }
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(blur_kernel);
HWY_EXPORT(double_kernel);
HWY_EXPORT(halve_kernel);

void sift::blur_rows(const Plane& source, int layer, int y, const Plane& scratch, const Plane& target) {
  HWY_DYNAMIC_DISPATCH(blur_kernel)(source, layer, y, scratch, target);
}

void sift::double_row(const Image& grey, int y, const Plane& scratch, const Plane& target) {
  HWY_DYNAMIC_DISPATCH(double_kernel)(grey, y, scratch, target);
}

void sift::halve_rows(const Plane& source, int y, const Plane& target) {
  HWY_DYNAMIC_DISPATCH(halve_kernel)(source, y, target);
}

}  // namespace bow
#endif
