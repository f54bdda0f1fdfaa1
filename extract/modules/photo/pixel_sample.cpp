#include "bow/extract/modules/photo/pixel_sample.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace bow {
namespace {

struct Sampler {
  PixelSample* sample;
  int step;  ///< between rows, and between the pixels of a row
  int next_row;
};

float sample_value(const void* pixel, int band, VipsBandFormat format) {
  const auto as = [&]<class T>(T) { return static_cast<float>(static_cast<const T*>(pixel)[band]); };
  switch (format) {
    case VIPS_FORMAT_UCHAR:
      return as(uint8_t{});
    case VIPS_FORMAT_CHAR:
      return as(int8_t{});
    case VIPS_FORMAT_USHORT:
      return as(uint16_t{});
    case VIPS_FORMAT_SHORT:
      return as(int16_t{});
    case VIPS_FORMAT_UINT:
      return as(uint32_t{});
    case VIPS_FORMAT_INT:
      return as(int32_t{});
    case VIPS_FORMAT_DOUBLE:
      return as(double{});
    default:
      return as(float{});
  }
}

int pass_and_sample(VipsRegion* out, void* input, void*, void* state, gboolean*) {
  auto* in = static_cast<VipsRegion*>(input);
  auto& [sample, step, y] = *static_cast<Sampler*>(state);
  const VipsRect area = out->valid;
  const VipsRect rows{0, area.top, in->im->Xsize, area.height};
  if (vips_region_prepare(in, &rows) != 0) return -1;
  for (y = std::max(y, area.top); y < VIPS_RECT_BOTTOM(&area); y += step) {
    // Each row starts in another column, so that the sample does not fall in step with a pattern.
    for (int x = y / step % std::min(step, rows.width); x < rows.width; x += step) {
      for (int band = 0; band < sample->bands; ++band)
        sample->values.push_back(sample_value(VIPS_REGION_ADDR(in, x, y), band, in->im->BandFmt));
    }
  }
  return vips_region_region(out, in, &area, area.left, area.top);
}

}  // namespace

vips::VImage sampled_into(PixelSample& sample, const vips::VImage& image) {
  constexpr double kSampledPixels = 40'000;
  const int step =
      static_cast<int>(std::ceil(std::sqrt(1.0 * image.width() * image.height() / kSampledPixels)));
  sample.bands = image.bands();
  // Nothing may throw inside libvips, so all the room is taken here.
  sample.values.reserve(static_cast<size_t>(image.width() / step + 1) * (image.height() / step + 1) *
                        sample.bands);

  vips::VImage result(vips_image_new());
  VipsImage* in = image.get_image();
  VipsImage* out = result.get_image();
  g_object_set_data_full(G_OBJECT(out), "bow-input", g_object_ref(in), g_object_unref);
  Sampler* sampler = VIPS_NEW(out, Sampler);
  *sampler = {&sample, step, 0};
  if (vips_image_pio_input(in) != 0 ||
      vips_image_pipelinev(out, VIPS_DEMAND_STYLE_THINSTRIP, in, nullptr) != 0 ||
      vips_image_generate(out, vips_start_one, pass_and_sample, vips_stop_one, in, sampler) != 0)
    throw vips::VError();
  return result;
}

}  // namespace bow
