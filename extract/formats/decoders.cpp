#include "bow/extract/formats/decoders.h"

#include <array>
#include <cstdlib>
#include <optional>
#include <utility>

#include "bow/base/os/cpu.h"
#include "bow/base/parallel.h"
#include "bow/extract/formats/bmp.h"
#include "bow/extract/formats/jpeg.h"
#include "bow/extract/modules/photo.h"

namespace bow {
namespace {

PlainPixels jpeg_pixels(std::string_view bytes, const DecodeRequest& request) {
  PlainPixels pixels = decode_jpeg(bytes, request);
  if (pixels.image.channels == 4) return {photo_module().inks_to_srgb(pixels), ""};
  return pixels;
}

PlainPixels bmp_pixels(std::string_view bytes, const DecodeRequest& request) {
  Image image = decode_bmp(bytes, request);
  return {image.channels == 4 ? photo_module().flatten(image) : std::move(image), ""};
}

/// For the decoders that start threads for each photo, and do not all take a bound from libvips.
PlainPixels vips_pixels_on_few_cores(std::string_view bytes, const DecodeRequest& request) {
  const PhotoModule& module = photo_module();
  std::optional<OnFewCores> confined;
  if (const std::optional<size_t> spare = spare_threads()) confined.emplace(1 + *spare);
  return module.decode(bytes, request);
}

struct FormatDecoder {
  const PictureFormat* format;
  PlainPixels (*decode)(std::string_view bytes, const DecodeRequest& request);
};

/// Every other format goes straight to libvips.
constexpr auto kFormatDecoders = std::to_array<FormatDecoder>({
    {&kJpeg, jpeg_pixels},
    {&kBmp, bmp_pixels},
    {&kHeif, vips_pixels_on_few_cores},
    {&kJpegXl, vips_pixels_on_few_cores},
    {&kJpeg2000, vips_pixels_on_few_cores},
});

/// libvips sets VIPSHOME as it starts, which is not safe while other decoders read the environment. So it
/// starts before the first photo of any format, unless the variable is set, as by defer_codec_modules().
void start_vips_unless_deferred() {
  [[maybe_unused]] static const PhotoModule* const started =
      std::getenv("VIPSHOME") == nullptr ? &photo_module() : nullptr;
}

}  // namespace

StoredHeader stored_header(std::string_view bytes) {
  StoredHeader found;
  stored_pixels(bytes, 0, [&](const StoredHeader& header) {
    found = header;
    return 0;
  });
  return found;
}

PlainPixels stored_pixels(std::string_view bytes, int directory,
                          const std::function<int(const StoredHeader&)>& reduction) {
  static ByteBudget memory(size_t{1} << 30);
  const DecodeRequest request{directory, reduction, memory};
  const PictureFormat& format = require_format(bytes);
  start_vips_unless_deferred();
  for (const FormatDecoder& decoder : kFormatDecoders) {
    if (decoder.format == &format) return decoder.decode(bytes, request);
  }
  return photo_module().decode(bytes, request);
}

}  // namespace bow
