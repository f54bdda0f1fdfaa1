#include "bow/extract/modules/poppler/page_painter.h"

#include <poppler/GfxState.h>
#include <poppler/Stream.h>
#include <poppler/splash/SplashBitmap.h>

#include <algorithm>
#include <cmath>

#include "bow/base/error.h"

namespace bow::pdf {
namespace {

/// How many of an image's pixels lie across one of the page's, where they are fewest.
double reduction_of(const GfxState& state, Size size) {
  const auto& matrix = state.getCTM();
  return std::min(size.width / std::max(1.0, std::hypot(matrix[0], matrix[1])),
                  size.height / std::max(1.0, std::hypot(matrix[2], matrix[3])));
}

}  // namespace

Image PagePainter::take_pixels() {
  SplashBitmap& bitmap = *getBitmap();
  if (bitmap.getDataPtr() == nullptr) throw std::bad_alloc();
  Image image({bitmap.getWidth(), bitmap.getHeight()}, 3);
  std::copy_n(bitmap.getDataPtr(), image.pixels.size(), image.pixels.begin());
  return image;
}

bool PagePainter::admit(const GfxState& state, Size size) {
  const auto& matrix = state.getCTM();
  return images_->admit(std::abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]), size);
}

Image PagePainter::reduced(Stream& stream, Size size, const GfxImageColorMap& colours,
                           double reduction) const {
  const int channels = colours.getNumPixelComps();
  const Dict* entries = stream.getDict();
  // Parameters may say that its samples are not the usual YCbCr.
  if (stream.getKind() != strDCT || colours.getBits() != 8 || (channels != 1 && channels != 3) ||
      entries == nullptr || entries->lookup("DecodeParms").isDict())
    return {};
  const std::vector<unsigned char> jpeg = stream.getNextStream()->toUnsignedChars();
  try {
    Image image = read_jpeg_({reinterpret_cast<const char*>(jpeg.data()), jpeg.size()}, reduction);
    return image.channels == channels && image.width <= size.width ? image : Image();
  } catch (const PhotoError&) {
    return {};  // Poppler draws what it can of a damaged one.
  }
}

void PagePainter::drawImage(GfxState* state, Object* ref, Stream* stream, int width, int height,
                            GfxImageColorMap* colours, bool interpolate, const int* transparent,
                            bool is_inline) {
  if (!admit(*state, {width, height})) return;
  const double reduction = reduction_of(*state, {width, height});
  const Image small = is_inline || transparent != nullptr || reduction < 1
                          ? Image()
                          : reduced(*stream, {width, height}, *colours, reduction);
  if (small.pixels.empty())
    return SplashOutputDev::drawImage(state, ref, stream, width, height, colours, interpolate, transparent,
                                      is_inline);
  MemStream pixels(reinterpret_cast<const char*>(small.pixels.data()), 0, std::ssize(small.pixels), Object());
  SplashOutputDev::drawImage(state, ref, &pixels, small.width, small.height, colours, interpolate, nullptr,
                             false);
}

void PagePainter::drawImageMask(GfxState* state, Object* ref, Stream* stream, int width, int height,
                                bool invert, bool interpolate, bool is_inline) {
  if (admit(*state, {width, height}))
    SplashOutputDev::drawImageMask(state, ref, stream, width, height, invert, interpolate, is_inline);
}

void PagePainter::drawMaskedImage(GfxState* state, Object* ref, Stream* stream, int width, int height,
                                  GfxImageColorMap* colours, bool interpolate, Stream* mask, int mask_width,
                                  int mask_height, bool mask_invert, bool mask_interpolate) {
  if (!admit(*state, {std::max(width, mask_width), std::max(height, mask_height)})) return;
  SplashOutputDev::drawMaskedImage(state, ref, stream, width, height, colours, interpolate, mask, mask_width,
                                   mask_height, mask_invert, mask_interpolate);
}

void PagePainter::drawSoftMaskedImage(GfxState* state, Object* ref, Stream* stream, int width, int height,
                                      GfxImageColorMap* colours, bool interpolate, Stream* mask,
                                      int mask_width, int mask_height, GfxImageColorMap* mask_colours,
                                      bool mask_interpolate) {
  if (!admit(*state, {std::max(width, mask_width), std::max(height, mask_height)})) return;
  SplashOutputDev::drawSoftMaskedImage(state, ref, stream, width, height, colours, interpolate, mask,
                                       mask_width, mask_height, mask_colours, mask_interpolate);
}

}  // namespace bow::pdf
