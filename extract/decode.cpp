#include "bow/extract/decode.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <vips/vips8>

#include "bow/base/error.h"
#include "bow/base/support/byte_budget.h"
#include "bow/extract/codecs.h"

namespace bow {
namespace {

using vips::VImage;

// Named one by one, so that no other loader (PDF, SVG, all of ImageMagick) ever sees a user's bytes.
constexpr std::array<const char*, 9> kLoaders = {"jpegload_source", "pngload_source",  "webpload_source",
                                                 "tiffload_source", "gifload_source",  "jp2kload_source",
                                                 "ppmload_source",  "heifload_source", "jxlload_source"};
constexpr std::string_view kJpegLoader = kLoaders[0];
constexpr std::string_view kWebpLoader = kLoaders[2];
constexpr const char* kTiffLoader = kLoaders[3];
constexpr std::string_view kFirstLoaderInAModule = kLoaders[7];
constexpr const char* kBmpLoader = "magickload_buffer";

vips::VSource source_of(std::string_view bytes) {
  return vips::VSource::new_from_memory(bytes.data(), bytes.size());
}

const char* find_loader(std::string_view bytes) {
  if (bytes.empty()) return nullptr;
  start_codecs();
  if (bytes.starts_with("BM") && bytes.size() > 18 && bytes[16] == 0) {
    start_all_codecs();
    return kBmpLoader;
  }
  // libvips knows a TIFF by its directory, which the start of a file seldom holds.
  using namespace std::string_view_literals;
  for (const std::string_view magic : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (bytes.starts_with(magic)) return kTiffLoader;
  }
  const vips::VSource source = source_of(bytes);
  for (const char* loader : kLoaders) {
    if (loader == kFirstLoaderInAModule) start_all_codecs();
    if (vips_type_find("VipsForeignLoad", loader) == 0) continue;  // an optional module
    const bool found = vips_foreign_is_a_source(loader, source.get_source()) != 0;
    if (found) return loader;
  }
  return nullptr;
}

/// Reads the header. Pixels are decoded as they are asked for.
VImage load(const char* loader, std::string_view bytes, int jpeg_shrink = 1) {
  VImage image;
  vips::VOption* options = VImage::option()
                               ->set("out", &image)
                               ->set("access", VIPS_ACCESS_SEQUENTIAL)
                               ->set("fail_on", VIPS_FAIL_ON_TRUNCATED);
  if (loader == kBmpLoader) {
    VipsBlob* blob = vips_blob_new(nullptr, bytes.data(), bytes.size());
    options->set("buffer", blob);
    vips_area_unref(VIPS_AREA(blob));
  } else {
    options->set("source", source_of(bytes));
  }
  if (loader == kWebpLoader) options->set("memory", true);  // or a large one goes to a temporary file
  if (jpeg_shrink > 1) options->set("shrink", jpeg_shrink);
  VImage::call(loader, options);
  return image;
}

int orientation_of(const VImage& image) { return vips_image_get_orientation(image.get_image()); }

std::string profile_of(const VImage& image) {
  if (image.get_typeof(VIPS_META_ICC_NAME) == 0) return "";
  size_t size = 0;
  const void* bytes = image.get_blob(VIPS_META_ICC_NAME, &size);
  return {static_cast<const char*>(bytes), size};
}

Size viewed_size(const VImage& image) {
  return orientation_of(image) >= 5 ? Size{image.height(), image.width()}
                                    : Size{image.width(), image.height()};
}

/// Scanners and microscopes keep 8 to 12 bits in 16, which would come out black.
VImage stretch_narrow_range(const VImage& sixteen_bits) {
  const VImage image = sixteen_bits.copy_memory();
  const int bits = std::max<int>(8, std::bit_width(static_cast<unsigned>(image.max())));
  return bits > 12 ? image : (image * (1 << (16 - bits))).cast(VIPS_FORMAT_USHORT);
}

VImage reduce_to_plain_pixels(VImage image, int shrink) {
  const bool sixteen_bits = image.format() == VIPS_FORMAT_USHORT;
  if (image.has_alpha() && image.interpretation() != VIPS_INTERPRETATION_CMYK) {
    const double white = sixteen_bits ? 65535 : image.format() == VIPS_FORMAT_FLOAT ? 1 : 255;
    image = image.flatten(VImage::option()->set("background", white)->set("max_alpha", white));
  }
  if (shrink > 1)
    image = image.shrinkv(std::min(shrink, image.height())).shrinkh(std::min(shrink, image.width()));
  if (sixteen_bits) image = stretch_narrow_range(image);
  const bool grey = image.bands() < 3;
  const int bands = grey ? 1 : 3;
  const bool wide = vips_format_sizeof(image.format()) > 2 || image.format() == VIPS_FORMAT_SHORT;
  if (wide && image.interpretation() != VIPS_INTERPRETATION_LAB &&
      image.interpretation() != VIPS_INTERPRETATION_LABS) {
    // Such numbers have no agreed white. Colour that stays near one is linear light, as libvips takes it.
    constexpr double kBrightestLight = 16;
    image = image.copy_memory();
    const double white = std::max(1.0, image.max());
    if (grey || white > kBrightestLight) {
      return (image.extract_band(0, VImage::option()->set("n", bands)) * (255 / white))
          .cast(VIPS_FORMAT_UCHAR);
    }
  }
  const VipsInterpretation plain = grey ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
  if (vips_image_guess_interpretation(image.get_image()) != plain) image = image.colourspace(plain);
  if (image.format() != VIPS_FORMAT_UCHAR) image = image.cast(VIPS_FORMAT_UCHAR);
  return image.bands() > bands ? image.extract_band(0, VImage::option()->set("n", bands)) : image;
}

/// Pulls the pixels on this thread. libvips' own sinks start threads, which costs more than a small photo.
Image pull_pixels(const VImage& image) {
  constexpr int kStripRows = 16;
  Image result({image.width(), image.height()}, image.bands());
  const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> region(vips_region_new(image.get_image()),
                                                                      g_object_unref);
  for (int top = 0; top < result.height; top += kStripRows) {
    const VipsRect strip{0, top, result.width, std::min(kStripRows, result.height - top)};
    if (vips_region_prepare(region.get(), &strip) != 0) throw vips::VError();
    for (int y = top; y < top + strip.height; ++y) {
      std::memcpy(result.row(y), VIPS_REGION_ADDR(region.get(), 0, y), result.row_bytes());
    }
  }
  return result;
}

template <class Work>
auto with_header(std::string_view bytes, const Work& work) {
  if (bytes.empty()) throw PhotoError("the file is empty");
  require_photo_within_limit(bytes.size());
  const char* loader = find_loader(bytes);
  if (loader == nullptr) {
    throw PhotoError(
        "it is not a JPEG, PNG, WebP, TIFF, GIF, HEIC, AVIF, JPEG 2000, JPEG XL, PNM or BMP photo");
  }
  try {
    const VImage header = load(loader, bytes);
    if (static_cast<size_t>(header.width()) * header.height() > kMaxPhotoPixels) {
      throw PhotoError(fmt::format("at {}x{} it is past the limit of {} megapixels", header.width(),
                                   header.height(), kMaxPhotoPixels / 1'000'000),
                       "reduce it");
    }
    return work(loader, header);
  } catch (const vips::VError&) {
    // libvips keeps one message for all threads, so its words might be about another photo.
    vips_error_clear();
    throw PhotoError("it is cut off or damaged, or of a kind that libvips cannot read");
  }
}

}  // namespace

void require_photo_within_limit(size_t bytes) {
  if (bytes > kMaxPhotoBytes)
    throw PhotoError(fmt::format("it is past the limit of {} GB", kMaxPhotoBytes >> 30), "reduce it");
}

bool looks_like_photo(std::string_view head) { return find_loader(head) != nullptr; }

Size photo_size(std::string_view bytes) {
  return with_header(bytes, [](const char*, const VImage& header) { return viewed_size(header); });
}

Picture decode(std::string_view bytes, int max_side) {
  return with_header(bytes, [&](const char* loader, const VImage& header) {
    // Progressive JPEG, HEIC and others hold the whole photo while they decode.
    static ByteBudget decoding(size_t{1} << 30);
    const ByteBudget::Claim claim(decoding, 2 * VIPS_IMAGE_SIZEOF_IMAGE(header.get_image()));

    const Size full = viewed_size(header);
    const auto shrink = std::max(1U, static_cast<unsigned>(nominal_side(full) / (0.75 * max_side)));
    const unsigned thinnest = std::min(full.width, full.height);
    const int on_load =
        loader == kJpegLoader ? static_cast<int>(std::bit_floor(std::min({shrink, thinnest, 8U}))) : 1;
    const VImage image = on_load > 1 ? load(loader, bytes, on_load) : header;
    Image pixels = pull_pixels(reduce_to_plain_pixels(image, static_cast<int>(shrink) / on_load));
    return Picture{upright(bounded(std::move(pixels), max_side), orientation_of(header)), full,
                   profile_of(header),
                   loader == kTiffLoader ? vips_image_get_n_pages(header.get_image()) : 1};
  });
}

}  // namespace bow
