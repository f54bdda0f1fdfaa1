#include "bow/extract/modules/photo/plain_pixels.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "bow/extract/modules/photo/pixel_sample.h"
#include "bow/extract/modules/photo/rendering.h"

namespace bow {
namespace {

using vips::VImage;

VImage first_bands(const VImage& image, int count) {
  return image.bands() > count ? image.extract_band(0, VImage::option()->set("n", count)) : image;
}

VImage labelled(const VImage& image, VipsInterpretation space) {
  return image.copy(VImage::option()->set("interpretation", space));
}

/// Maps `black` to 0 and `white` to 255, rounded and clipped.
VImage to_bytes(const VImage& image, double black, double white) {
  const double gain = 255 / (white - black);
  return image.linear(gain, 0.5 - gain * black, VImage::option()->set("uchar", true));
}

VImage shrunk(const VImage& image, int shrink) {
  if (shrink == 1) return image;
  return image.shrinkv(std::min(shrink, image.height())).shrinkh(std::min(shrink, image.width()));
}

double nominal_white(const VImage& image) {
  return vips_band_format_isint(image.format()) != 0 ? vips_image_get_format_max(image.format()) : 1;
}

/// Converts Lab, CMYK or XYZ, which has `colours` bands and perhaps alpha, to 8-bit sRGB.
VImage converted_to_srgb(const VImage& image, int colours) {
  VImage srgb = first_bands(image, colours).colourspace(VIPS_INTERPRETATION_sRGB);
  if (image.bands() == colours) return srgb;
  const VImage alpha = image[colours];
  // libvips leaves the unsigned alpha of a Lab file in signed samples.
  return srgb.bandjoin(image.format() == VIPS_FORMAT_SHORT ? ((alpha >> 8) & 255).cast(VIPS_FORMAT_UCHAR)
                                                           : to_bytes(alpha, 0, nominal_white(alpha)));
}

/// One or three bands of real numbers, and perhaps one of alpha.
VImage as_grey_or_rgb(const VImage& image) {
  if (image.coding() == VIPS_CODING_LABQ) return image.LabQ2sRGB();
  if (vips_band_format_iscomplex(image.format()) != 0) return as_grey_or_rgb(image.abs());
  switch (image.interpretation()) {
    case VIPS_INTERPRETATION_CMYK:
      return converted_to_srgb(image, 4);
    case VIPS_INTERPRETATION_LAB:
    case VIPS_INTERPRETATION_LABS:
    case VIPS_INTERPRETATION_XYZ:
      return converted_to_srgb(image, 3);
    case VIPS_INTERPRETATION_sRGB:
    case VIPS_INTERPRETATION_RGB16:
    case VIPS_INTERPRETATION_scRGB:
      return first_bands(image, 4);
    case VIPS_INTERPRETATION_B_W:
    case VIPS_INTERPRETATION_GREY16:
      return first_bands(image, 3);  // More than grey and alpha are the bands of an instrument.
    default:
      return first_bands(image, image.bands() < 3 ? 1 : 3);
  }
}

/// Whether the samples are floats whose profile says what they mean. They may be linear, which 8 bits are
/// too coarse for, so that profile is applied at once.
bool is_profiled_float(const VImage& image) {
  const std::string_view profile = blob_of(image, VIPS_META_ICC_NAME);
  constexpr size_t kSpaceOffset = 16;  // in an ICC profile's header
  return vips_band_format_isfloat(image.format()) != 0 && profile.size() > kSpaceOffset &&
         profile.substr(kSpaceOffset).starts_with(image.bands() < 3 ? "GRAY" : "RGB ") &&
         vips_icc_is_compatible_profile(image.get_image(), profile.data(), profile.size()) != 0;
}

Rendering nominal_rendering(const VImage& image) {
  const bool float_colour = vips_band_format_isfloat(image.format()) != 0 && image.bands() >= 3;
  return {.white = nominal_white(image),
          .opaque = nominal_white(image),
          .linear_light = float_colour && !is_profiled_float(image)};
}

/// `colour` has no alpha.
VImage colour_as_bytes(const VImage& colour, const Rendering& rendering) {
  if (rendering.linear_light) return labelled(colour, VIPS_INTERPRETATION_scRGB).scRGB2sRGB();
  if (!is_profiled_float(colour)) return to_bytes(colour, rendering.black, rendering.white);
  const double gain = UINT16_MAX / (rendering.white - rendering.black);
  const VImage deep = colour.linear(gain, 0.5 - gain * rendering.black).cast(VIPS_FORMAT_USHORT);
  const VImage srgb =
      labelled(deep, deep.bands() == 1 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16)
          .icc_transform("srgb", VImage::option()->set("embedded", true)->set("depth", 8));
  return first_bands(srgb, colour.bands());
}

VImage rendered(VImage image, const Rendering& rendering) {
  const int colours = image.bands() < 3 ? 1 : 3;
  const bool has_alpha = image.bands() > colours;
  if (image.format() != VIPS_FORMAT_UCHAR) {
    const VImage colour = colour_as_bytes(first_bands(image, colours), rendering);
    image = has_alpha ? colour.bandjoin(to_bytes(image[colours], 0, rendering.opaque)) : colour;
  }
  if (!has_alpha) return image;
  return image.flatten(
      VImage::option()->set("background", 1.0 * rendering.background)->set("max_alpha", 255.0));
}

/// Pulls the pixels on this thread. libvips' own sinks start threads, which costs more than a small photo.
Image pull_pixels(const VImage& image) {
  constexpr int kStripRows = 16;
  Image result({image.width(), image.height()}, image.bands());
  const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> region(vips_region_new(image.get_image()),
                                                                      g_object_unref);
  if (!region) throw vips::VError();
  for (int top = 0; top < result.height; top += kStripRows) {
    const VipsRect strip{0, top, result.width, std::min(kStripRows, result.height - top)};
    if (vips_region_prepare(region.get(), &strip) != 0) throw vips::VError();
    for (int y = top; y < top + strip.height; ++y) {
      std::memcpy(result.row(y), VIPS_REGION_ADDR(region.get(), 0, y), result.row_bytes());
    }
  }
  return result;
}

}  // namespace

PlainPixels plain_pixels(VImage image, int shrink, const std::function<VImage()>& reopen) {
  // Converting inks is slow, and they can be averaged first.
  if (image.interpretation() == VIPS_INTERPRETATION_CMYK && image.bands() == 4)
    return {pull_pixels(converted_to_srgb(shrunk(image, shrink), 4)), ""};

  std::string profile(blob_of(image, VIPS_META_ICC_NAME));
  image = as_grey_or_rgb(image);
  if (is_profiled_float(image)) profile.clear();
  if (image.format() == VIPS_FORMAT_UCHAR && (image.bands() == 1 || image.bands() == 3))
    return {pull_pixels(shrunk(image, shrink)), profile};

  const Rendering nominal = nominal_rendering(image);
  PixelSample sample;
  Image pixels = pull_pixels(shrunk(rendered(sampled_into(sample, image), nominal), shrink));
  const Rendering fitted = fitted_rendering(nominal, sample, image.format());
  if (fitted == nominal) return {std::move(pixels), profile};
  // The first decoder gives back its memory before the second takes any.
  image = VImage();
  pixels = Image();
  return {pull_pixels(shrunk(rendered(as_grey_or_rgb(reopen()), fitted), shrink)), profile};
}

}  // namespace bow
