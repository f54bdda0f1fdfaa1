#include "bow/extract/modules/photo/reader.h"

#include <utility>
#include <vips/vips8>

#include "bow/extract/modules/photo/plain_pixels.h"
#include "bow/extract/modules/photo/pnm.h"
#include "bow/extract/modules/photo/tiff_layout.h"
#include "bow/extract/modules/photo/vips_call.h"
#include "bow/extract/modules/photo/vips_start.h"

namespace bow {
namespace {

using vips::VImage;

/// libheif 1.19 aborts the process on a file that ends inside its first box.
void require_first_box(std::string_view heif) {
  size_t size = 0;
  for (const char byte : heif.substr(0, 4)) size = size << 8 | static_cast<uint8_t>(byte);
  // A size of 1 stands for one of 64 bits, which no list of brands needs.
  if (size == 1 || size > heif.size()) throw damaged_photo("it ends inside its list of brands");
}

/// Reads the header. Pixels are decoded as they are asked for.
VImage open_photo(const PictureFormat& format, std::string_view bytes, int directory) {
  if (&format == &kPnm) return open_pnm(bytes);
  if (&format == &kHeif) require_first_box(bytes);
  VImage image;
  vips::VOption* options = VImage::option()
                               ->set("out", &image)
                               ->set("access", VIPS_ACCESS_SEQUENTIAL)
                               ->set("fail_on", VIPS_FAIL_ON_TRUNCATED)
                               ->set("source", vips::VSource::new_from_memory(bytes.data(), bytes.size()));
  if (&format == &kWebp) options->set("memory", true);  // or a large one goes to a temporary file
  if (directory > 0) options->set("page", directory);
  VImage::call(format.loader, options);
  return image;
}

bool is_animation(const PictureFormat& format, std::string_view bytes, const VImage& image) {
  // libvips sees only the first frame of an animated PNG.
  if (&format == &kPng) return bytes.substr(0, bytes.find("IDAT")).find("acTL") != std::string_view::npos;
  return &format != &kTiff && vips_image_get_n_pages(image.get_image()) > 1;
}

StoredHeader header_of(const PictureFormat& format, std::string_view bytes, const VImage& image) {
  constexpr double kMillimetresPerInch = 25.4;
  return {.size = {image.width(), image.height()},
          .orientation = vips_image_get_orientation(image.get_image()),
          .dots_per_inch = image.xres() * kMillimetresPerInch,
          .pixel_bytes = VIPS_IMAGE_SIZEOF_IMAGE(image.get_image()),
          .has_alpha = image.has_alpha(),
          .is_deep = image.format() != VIPS_FORMAT_UCHAR,
          .is_animated = is_animation(format, bytes, image),
          .exif = std::string(blob_of(image, VIPS_META_EXIF_NAME))};
}

}  // namespace

PlainPixels read_photo(std::string_view bytes, const DecodeRequest& request) {
  const PictureFormat& format = require_format(bytes);
  if (format.loader != nullptr) require_loader(format);
  const auto open = [&] { return open_photo(format, bytes, request.directory); };
  StoredHeader header;
  PlainPixels pixels;
  try {
    call_vips([&] {
      VImage image = open();
      header = header_of(format, bytes, image);
      require_pixels_within_limit(header.size);
      const int reduction = request.reduction(header);
      if (reduction == 0) return;
      const ByteBudget::Claim claim(request.memory, 2 * header.pixel_bytes);
      // libheif and libjxl abort the process when an allocation fails on one of their threads.
      if ((&format == &kHeif || &format == &kJpegXl) && !has_room_to_decode(header.pixel_bytes))
        throw std::bad_alloc();
      pixels = plain_pixels(std::exchange(image, VImage()), reduction, open);
      if (&format == &kTiff && is_cut_tiff(bytes, request.directory))
        throw damaged_photo("it ends inside its pixels");
    });
  } catch (const CodecFailure& failure) {
    refuse_photo(failure, header.pixel_bytes);
  }
  return pixels;
}

}  // namespace bow
