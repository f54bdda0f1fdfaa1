#include "bow/extract/decode.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>
#include <vips/vips8>

#include "bow/base/error.h"
#include "bow/base/support/byte_budget.h"
#include "bow/extract/formats/jpeg_end.h"
#include "bow/extract/formats/memory_errors.h"
#include "bow/extract/formats/picture_format.h"
#include "bow/extract/formats/plain_pixels.h"
#include "bow/extract/formats/pnm.h"
#include "bow/extract/formats/refusal.h"
#include "bow/extract/formats/vips_call.h"
#include "bow/extract/formats/vips_start.h"
#include "bow/extract/media/provenance.h"

namespace bow {
namespace {

using vips::VImage;

/// What the header of a photo says.
struct PhotoHeader : PictureHeader {
  const PictureFormat* format = nullptr;
  int orientation = 1;
  size_t pixel_bytes = 0;
};

const PictureFormat& require_format(std::string_view bytes) {
  if (bytes.empty()) throw PhotoError("the file is empty");
  require_photo_within_limit(bytes.size());
  const PictureFormat* format = readable_format(bytes);
  if (format == nullptr) throw format_not_read(unread_format(bytes));
  if (format->loader != nullptr) require_loader(*format);
  return *format;
}

/// libheif 1.19 aborts the process on a file that ends inside its first box.
void require_first_box(std::string_view heif) {
  size_t size = 0;
  for (const char byte : heif.substr(0, 4)) size = size << 8 | static_cast<uint8_t>(byte);
  // A size of 1 stands for one of 64 bits, which no list of brands needs.
  if (size == 1 || size > heif.size()) throw damaged_photo("it ends inside its list of brands");
}

/// Reads the header. Pixels are decoded as they are asked for.
VImage open_photo(const PictureFormat& format, std::string_view bytes, int directory, int jpeg_shrink = 1) {
  if (&format == &kPnm) return open_pnm(bytes);
  if (&format == &kHeif) require_first_box(bytes);
  VImage image;
  vips::VOption* options = VImage::option()
                               ->set("out", &image)
                               ->set("access", VIPS_ACCESS_SEQUENTIAL)
                               ->set("fail_on", VIPS_FAIL_ON_TRUNCATED);
  if (&format == &kBmp) {
    VipsBlob* blob = vips_blob_new(nullptr, bytes.data(), bytes.size());
    options->set("buffer", blob);
    vips_area_unref(VIPS_AREA(blob));
  } else {
    options->set("source", vips::VSource::new_from_memory(bytes.data(), bytes.size()));
  }
  if (&format == &kWebp) options->set("memory", true);  // or a large one goes to a temporary file
  if (directory > 0) options->set("page", directory);
  if (jpeg_shrink > 1) options->set("shrink", jpeg_shrink);
  VImage::call(format.loader, options);
  return image;
}

std::string exif_text(const VImage& image, const char* field) {
  const std::string value = image.get_typeof(field) != 0 ? image.get_string(field) : "";
  // libvips follows each value with a description in brackets.
  return value.substr(0, value.find(" ("));
}

Origin origin_of(const VImage& image) {
  constexpr double kMillimetresPerInch = 25.4;
  if (image.get_typeof("exif-ifd2-FocalLength") != 0 || image.get_typeof("exif-ifd2-FNumber") != 0)
    return Origin::kCamera;
  return image.xres() * kMillimetresPerInch >= kLeastDotsOfAFineScan ? Origin::kFineScan : Origin::kUnknown;
}

PhotoHeader header_of(const PictureFormat& format, const VImage& image, bool turned) {
  if (static_cast<size_t>(image.width()) * image.height() > kMaxPhotoPixels) {
    throw PhotoError(fmt::format("at {}x{} it is past the limit of {} megapixels", image.width(),
                                 image.height(), kMaxPhotoPixels / 1'000'000),
                     "reduce it");
  }
  const int orientation = turned ? vips_image_get_orientation(image.get_image()) : 1;
  return {{upright(Size{image.width(), image.height()}, orientation), origin_of(image)},
          &format,
          orientation,
          VIPS_IMAGE_SIZEOF_IMAGE(image.get_image())};
}

/// Opens the photo and calls `work(header, image, bytes)`, which is subject to the rules of call_vips.
template <class Work>
PhotoHeader with_photo(std::string_view bytes, DecodeOptions options, const Work& work) {
  const PictureFormat& format = require_format(bytes);
  PhotoHeader header;
  try {
    call_vips([&] {
      VImage image = open_photo(format, bytes, options.directory);
      header = header_of(format, image, options.turned);
      work(header, image, bytes);
    });
  } catch (const CodecFailure& failure) {
    const bool has_header = header.format != nullptr;
    if (has_header && &format == &kJpeg && !bytes.ends_with(kJpegEndMarker) && lacks_only_end_marker(bytes))
      return with_photo(std::string(bytes).append(kJpegEndMarker), options, work);
    refuse_photo(failure, header.pixel_bytes);
  }
  return header;
}

Picture decode_file(std::string_view file, const SideChooser& side, DecodeOptions options) {
  PlainPixels pixels;
  int max_side = 0;
  const PhotoHeader photo =
      with_photo(file, options, [&](const PhotoHeader& header, VImage& image, std::string_view bytes) {
        max_side = side(header);
        // Progressive JPEG, HEIC and others hold the whole photo while they decode.
        static ByteBudget decoding(size_t{1} << 30);
        const ByteBudget::Claim claim(decoding, 2 * header.pixel_bytes);
        // libheif and libjxl abort the process when an allocation fails on one of their threads.
        if ((header.format == &kHeif || header.format == &kJpegXl) && !has_room_to_decode(header.pixel_bytes))
          throw std::bad_alloc();

        const auto shrink =
            std::max(1U, static_cast<unsigned>(nominal_side(header.size) / (0.75 * max_side)));
        const unsigned thinnest = std::min(header.size.width, header.size.height);
        const int on_load =
            header.format == &kJpeg ? static_cast<int>(std::bit_floor(std::min({shrink, thinnest, 8U}))) : 1;
        const auto open = [&] { return open_photo(*header.format, bytes, options.directory, on_load); };
        pixels = plain_pixels(on_load > 1 ? open() : std::exchange(image, VImage()),
                              static_cast<int>(shrink) / on_load, open);
      });
  return {upright(bounded(std::move(pixels.image), max_side), photo.orientation), photo.size,
          std::move(pixels.profile), photo.origin};
}

}  // namespace

void require_photo_within_limit(size_t bytes) {
  if (bytes > kMaxPhotoBytes)
    throw PhotoError(fmt::format("it is past the limit of {} GB", kMaxPhotoBytes >> 30), "reduce it");
}

bool looks_like_photo(std::string_view head) { return readable_format(head) != nullptr; }

Size photo_size(std::string_view bytes) {
  return naming_lack_of_memory([&] { return with_photo(bytes, {}, [](const auto&...) {}).size; });
}

Provenance provenance_of(std::string_view photo) {
  Provenance found;
  with_photo(photo, {}, [&](const PhotoHeader& header, const VImage& image, std::string_view bytes) {
    const auto text = [&](const char* field) { return exif_text(image, field); };
    // libvips sees only the first frame of an animated PNG.
    const bool is_animated = header.format == &kPng
                                 ? bytes.substr(0, bytes.find("IDAT")).find("acTL") != std::string_view::npos
                                 : header.format != &kTiff && vips_image_get_n_pages(image.get_image()) > 1;
    found = {header.origin == Origin::kCamera || !text("exif-ifd0-Make").empty() ||
                 !text("exif-ifd0-Model").empty() || !text("exif-ifd2-DateTimeOriginal").empty(),
             text("exif-ifd2-DateTimeOriginal"),
             text("exif-ifd2-SubSecTimeOriginal"),
             header.format == &kJpeg,
             header.format == &kHeif,
             is_animated,
             image.has_alpha() || image.format() != VIPS_FORMAT_UCHAR};
  });
  return found;
}

Metadata metadata_of(std::string_view photo) {
  Metadata found;
  with_photo(photo, {.turned = false}, [&](const PhotoHeader& header, const VImage& image, std::string_view) {
    found = {header.format, header.size, {}};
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

Picture decode(std::string_view bytes, int max_side) { return decode(bytes, any_picture_at(max_side), {}); }

Picture decode(std::string_view bytes, const SideChooser& side, DecodeOptions options) {
  return naming_lack_of_memory([&] { return decode_file(bytes, side, options); });
}

}  // namespace bow
