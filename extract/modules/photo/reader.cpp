#include "bow/extract/modules/photo/reader.h"

#include <memory>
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

std::string exif_text(const VImage& image, const char* field) {
  const std::string value = image.get_typeof(field) != 0 ? image.get_string(field) : "";
  // libvips follows each value with a description in brackets.
  return value.substr(0, value.find(" ("));
}

StoredHeader header_of(const VImage& image) {
  constexpr double kMillimetresPerInch = 25.4;
  return {{image.width(), image.height()},
          vips_image_get_orientation(image.get_image()),
          image.get_typeof("exif-ifd2-FocalLength") != 0 || image.get_typeof("exif-ifd2-FNumber") != 0,
          image.xres() * kMillimetresPerInch,
          VIPS_IMAGE_SIZEOF_IMAGE(image.get_image())};
}

/// Opens the photo and calls `work(format, header, image)`, which is subject to the rules of call_vips.
template <class Work>
void with_photo(std::string_view bytes, int directory, const Work& work) {
  const PictureFormat& format = require_format(bytes);
  if (format.loader != nullptr) require_loader(format);
  StoredHeader header;
  try {
    call_vips([&] {
      VImage image = open_photo(format, bytes, directory);
      header = header_of(image);
      require_pixels_within_limit(header.size);
      work(format, header, image);
    });
  } catch (const CodecFailure& failure) {
    refuse_photo(failure, header.pixel_bytes);
  }
}

}  // namespace

PlainPixels read_photo(std::string_view bytes, const DecodeRequest& request) {
  PlainPixels pixels;
  with_photo(bytes, request.directory,
             [&](const PictureFormat& format, const StoredHeader& header, VImage& image) {
               const int reduction = request.reduction(header);
               if (reduction == 0) return;
               const ByteBudget::Claim claim(request.memory, 2 * header.pixel_bytes);
               // libheif and libjxl abort the process when an allocation fails on one of their threads.
               if ((&format == &kHeif || &format == &kJpegXl) && !has_room_to_decode(header.pixel_bytes))
                 throw std::bad_alloc();
               pixels = plain_pixels(std::exchange(image, VImage()), reduction,
                                     [&] { return open_photo(format, bytes, request.directory); });
               if (&format == &kTiff && is_cut_tiff(bytes, request.directory))
                 throw damaged_photo("it ends inside its pixels");
             });
  return pixels;
}

Provenance read_provenance(std::string_view bytes) {
  Provenance found;
  with_photo(bytes, 0, [&](const PictureFormat& format, const StoredHeader& header, const VImage& image) {
    const auto text = [&](const char* field) { return exif_text(image, field); };
    // libvips sees only the first frame of an animated PNG.
    const bool is_animated = &format == &kPng
                                 ? bytes.substr(0, bytes.find("IDAT")).find("acTL") != std::string_view::npos
                                 : &format != &kTiff && vips_image_get_n_pages(image.get_image()) > 1;
    found = {header.has_lens_data || !text("exif-ifd0-Make").empty() || !text("exif-ifd0-Model").empty() ||
                 !text("exif-ifd2-DateTimeOriginal").empty(),
             text("exif-ifd2-DateTimeOriginal"),
             text("exif-ifd2-SubSecTimeOriginal"),
             &format == &kJpeg,
             &format == &kHeif,
             is_animated,
             image.has_alpha() || image.format() != VIPS_FORMAT_UCHAR};
  });
  return found;
}

Metadata read_metadata(std::string_view bytes) {
  Metadata found;
  with_photo(bytes, 0, [&](const PictureFormat&, const StoredHeader& header, const VImage& image) {
    found = {header.size, {}};
    const std::unique_ptr<char*, decltype(&g_strfreev)> fields(vips_image_get_fields(image.get_image()),
                                                               g_strfreev);
    for (char** field = fields.get(); *field != nullptr; ++field) {
      const std::string_view name = *field;
      if (name.starts_with("exif-ifd"))
        found.exif.emplace(name.substr(name.rfind('-') + 1), exif_text(image, *field));
    }
  });
  return found;
}

}  // namespace bow
