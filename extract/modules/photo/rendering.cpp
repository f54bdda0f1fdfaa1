#include "bow/extract/modules/photo/rendering.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

namespace bow {
namespace {

struct SampleRange {
  double low;
  double high;

  double width() const { return high - low; }
};

int colour_bands(const PixelSample& sample) { return sample.bands < 3 ? 1 : 3; }

bool has_opacity(const PixelSample& sample) { return sample.bands > colour_bands(sample); }

/// The finite samples of the pixels that are not wholly transparent.
std::vector<float> visible_samples(const PixelSample& sample) {
  std::vector<float> visible;
  for (size_t at = 0; at < sample.values.size(); at += sample.bands) {
    const std::span pixel(&sample.values[at], sample.bands);
    if (has_opacity(sample) && pixel.back() <= 0) continue;
    std::ranges::copy_if(pixel.first(colour_bands(sample)), std::back_inserter(visible),
                         [](float value) { return std::isfinite(value); });
  }
  return visible;
}

/// The range of all but the lowest and the highest thousandth, which may be dead or hot pixels.
SampleRange central_range(std::span<float> values) {
  const auto tail = static_cast<std::ptrdiff_t>(values.size() / 1000);
  const auto ranked = [&](auto place) {
    std::ranges::nth_element(values, place);
    return *place;
  };
  return {ranked(values.begin() + tail), ranked(values.end() - 1 - tail)};
}

/// The range in which the picture lies. Instruments mark missing or saturated pixels, however many, with one
/// extreme value. That value is left out if it is further from the others than they are from each other.
std::optional<SampleRange> range_of_picture(std::vector<float> values) {
  if (values.empty()) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(values);
  const auto extremes =
      std::partition(values.begin(), values.end(),
                     [least = least, most = most](float value) { return least < value && value < most; });
  const std::span between(values.begin(), extremes);
  const SampleRange inner = between.empty() ? SampleRange{0, 0} : central_range(between);
  SampleRange range = central_range(values);
  // In a drawing of a few flat levels, the extremes are the picture.
  if (inner.width() == 0) return range.width() > 0 ? range : SampleRange{least, most};
  if (inner.low - range.low > inner.width()) range.low = inner.low;
  if (range.high - inner.high > inner.width()) range.high = inner.high;
  return range;
}

/// Whether samples in `range` make a picture as they are: they lie between black and white, and use at least
/// a quarter of that scale.
bool fills_scale(SampleRange range, const Rendering& nominal) {
  constexpr double kOvershoot = 0.25;       // which sharpening and colour conversion leave in floats
  constexpr double kBrightestLight = 16;    // highlights may be this many times white
  constexpr double kQuarterAsLight = 0.05;  // sRGB shows this much light as a quarter of white
  const double ceiling = nominal.linear_light ? kBrightestLight : 1 + kOvershoot;
  return range.low >= -kOvershoot * nominal.white && range.high <= ceiling * nominal.white &&
         range.width() >= (nominal.linear_light ? kQuarterAsLight : 0.25) * nominal.white;
}

/// Floats have no agreed opaque value, and programs use that of one of the integer types.
double opaque_float(const PixelSample& sample) {
  float most = 0;
  for (size_t at = sample.bands - 1; at < sample.values.size(); at += sample.bands)
    most = std::max(most, sample.values[at]);
  return most < 2 ? 1 : most < 256 ? UINT8_MAX : UINT16_MAX;
}

bool shows_background(const PixelSample& sample, double opaque) {
  for (size_t at = sample.bands - 1; at < sample.values.size(); at += sample.bands) {
    if (sample.values[at] < opaque) return true;
  }
  return false;
}

/// How much of the picture shows on a background: the sum of the steps in brightness along the sample.
double contrast_on(double background, const PixelSample& sample, const Rendering& rendering) {
  const int colours = colour_bands(sample);
  double contrast = 0;
  std::optional<double> previous;
  for (size_t at = 0; at < sample.values.size(); at += sample.bands) {
    const float* pixel = &sample.values[at];
    const double grey = colours == 1 ? pixel[0] : 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
    const double ink = std::clamp((grey - rendering.black) / (rendering.white - rendering.black), 0.0, 1.0);
    const double shown = std::lerp(background, ink, pixel[colours] / rendering.opaque);
    if (!std::isfinite(shown)) continue;
    contrast += std::abs(shown - previous.value_or(shown));
    previous = shown;
  }
  return contrast;
}

}  // namespace

Rendering fitted_rendering(const Rendering& nominal, const PixelSample& sample, VipsBandFormat format) {
  Rendering rendering = nominal;
  if (format != VIPS_FORMAT_UCHAR) {
    const auto range = range_of_picture(visible_samples(sample));
    if (range && range->width() > 0 && !fills_scale(*range, nominal)) {
      rendering.black = range->low;
      rendering.white = range->high;
      rendering.linear_light = false;
    }
  }
  if (has_opacity(sample)) {
    if (vips_band_format_isfloat(format) != 0) rendering.opaque = opaque_float(sample);
    // A cut-out photo has most of its contrast inside, on any background, and so stays on white.
    constexpr double kClearlyMore = 2;
    if (shows_background(sample, rendering.opaque) &&
        contrast_on(0, sample, rendering) > kClearlyMore * contrast_on(1, sample, rendering))
      rendering.background = 0;
  }
  return rendering;
}

}  // namespace bow
