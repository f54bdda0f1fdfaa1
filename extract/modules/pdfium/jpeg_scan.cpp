#include "bow/extract/modules/pdfium/jpeg_scan.h"

#include <array>

#include "bow/extract/modules/pdfium/pdfium.h"

namespace bow::pdf {
namespace {

bool is_bare_jpeg(void* image) {
  std::array<char, 16> filter{};
  FPDFImageObj_GetImageFilter(image, 0, filter.data(), filter.size());
  return FPDFImageObj_GetImageFilterCount(image) == 1 && std::string_view(filter.data()) == "DCTDecode";
}

}  // namespace

bool has_only_plain_images(std::string_view document) {
  for (size_t at = document.find('/'); at != std::string_view::npos; at = document.find('/', at + 1)) {
    const std::string_view name = document.substr(at + 1);
    if (name.starts_with("Mask") || name.starts_with("SMask") || name.starts_with("ColorTransform") ||
        (name.starts_with("Decode") && !name.starts_with("DecodeParms")))
      return false;
  }
  return true;
}

std::optional<JpegScan> find_jpeg_scan(void* page, PageSize points, Size size) {
  const double scale = std::sqrt(size.width / points.width * size.height / points.height);
  for (int i = 0; i < FPDFPage_CountObjects(page); ++i) {
    void* object = FPDFPage_GetObject(page, i);
    Matrix matrix{};
    ImageMetadata image{};
    if (FPDFPageObj_GetType(object) != kImageObject || FPDFPageObj_GetMatrix(object, &matrix) == 0 ||
        2 * std::abs(matrix.a * matrix.d - matrix.b * matrix.c) < points.width * points.height ||
        !is_bare_jpeg(object) || FPDFImageObj_GetImageMetadata(object, page, &image) == 0)
      continue;
    const double reduction = std::min(image.width / (scale * std::hypot(matrix.a, matrix.b)),
                                      image.height / (scale * std::hypot(matrix.c, matrix.d)));
    if (!(reduction >= 1) || (image.colour_space != kDeviceGrey && image.colour_space != kDeviceRgb))
      continue;
    std::string jpeg(FPDFImageObj_GetImageDataRaw(object, nullptr, 0), '\0');
    FPDFImageObj_GetImageDataRaw(object, jpeg.data(), jpeg.size());
    return JpegScan{object, std::move(jpeg), image.colour_space == kDeviceGrey ? 1 : 3, reduction};
  }
  return std::nullopt;
}

void replace_scan(void* page, const JpegScan& scan, Image pixels) {
  for (size_t at = 0; pixels.channels == 3 && at < pixels.pixels.size(); at += 3)
    std::swap(pixels.pixels[at], pixels.pixels[at + 2]);
  const Handle bitmap(
      FPDFBitmap_CreateEx(pixels.width, pixels.height, pixels.channels == 1 ? kGreyBitmap : kBgrBitmap,
                          pixels.pixels.data(), static_cast<int>(pixels.row_bytes())),
      FPDFBitmap_Destroy);
  if (!bitmap) throw std::bad_alloc();
  FPDFImageObj_SetBitmap(&page, 1, scan.object, bitmap.get());
}

}  // namespace bow::pdf
