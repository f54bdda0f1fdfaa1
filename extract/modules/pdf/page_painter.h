#pragma once

#include <poppler/SplashOutputDev.h>

#include "bow/extract/modules/pdf.h"

namespace bow::pdf {

/// Poppler's renderer, which also notes the resolution of the images on a page. It decodes a JPEG no larger
/// than it is drawn, where Poppler would decode all its pixels.
class PagePainter final : public SplashOutputDev {
 public:
  explicit PagePainter(JpegReader read_jpeg);

  void limit_images(size_t most_pixels) { most_pixels_ = static_cast<double>(most_pixels); }

  /// The pixels of the last page.
  Image take_pixels();
  /// If images cover most of the last page, how many of their pixels lie across one of its own. Otherwise
  /// zero.
  double scan_resolution() const;
  /// Whether an image was left out since it is past the limit on pixels.
  bool met_oversized_image() const { return oversized_; }

  void startPage(int number, GfxState* state, XRef* xref) override;
  void drawImage(GfxState* state, Object* ref, Stream* stream, int width, int height,
                 GfxImageColorMap* colours, bool interpolate, const int* transparent,
                 bool is_inline) override;
  void drawImageMask(GfxState* state, Object* ref, Stream* stream, int width, int height, bool invert,
                     bool interpolate, bool is_inline) override;
  void drawMaskedImage(GfxState* state, Object* ref, Stream* stream, int width, int height,
                       GfxImageColorMap* colours, bool interpolate, Stream* mask, int mask_width,
                       int mask_height, bool mask_invert, bool mask_interpolate) override;
  void drawSoftMaskedImage(GfxState* state, Object* ref, Stream* stream, int width, int height,
                           GfxImageColorMap* colours, bool interpolate, Stream* mask, int mask_width,
                           int mask_height, GfxImageColorMap* mask_colours, bool mask_interpolate) override;

 private:
  /// Notes an image that is about to be drawn, and returns whether it is within the limit.
  bool admit(const GfxState& state, Size size);
  /// No pixels, if Poppler has to decode it itself.
  Image reduced(Stream& stream, Size size, const GfxImageColorMap& colours, double reduction) const;

  JpegReader read_jpeg_;
  double most_pixels_ = 0;
  double page_area_ = 1;
  double covered_ = 0;  ///< the share of the page under images
  double resolution_ = 0;
  bool oversized_ = false;
};

}  // namespace bow::pdf
