#pragma once

#include <poppler/SplashOutputDev.h>

#include <array>
#include <concepts>

#include "bow/extract/modules/pdf.h"

namespace bow::pdf {

/// Recent versions of Poppler have dropped the parameter for reverse video.
template <class Renderer>
class OnWhitePaper : public Renderer {
  static constexpr bool kIsRecent = std::constructible_from<Renderer, SplashColorMode, int, uint8_t*>;
  static inline std::array<uint8_t, splashMaxColorComps> white = {255, 255, 255};

 public:
  OnWhitePaper() requires kIsRecent : Renderer(splashModeRGB8, 1, white.data()) {}
  OnWhitePaper() requires(!kIsRecent) : Renderer(splashModeRGB8, 1, false, white.data()) {}
};

/// Poppler's renderer, which also notes the images on a page. It decodes a JPEG no larger
/// than it is drawn, where Poppler would decode all its pixels.
class PagePainter final : public OnWhitePaper<SplashOutputDev> {
 public:
  explicit PagePainter(JpegReader read_jpeg) : read_jpeg_(std::move(read_jpeg)) {}

  void report_images_to(PageImages& images) { images_ = &images; }

  /// The pixels of the last page.
  Image take_pixels();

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
  PageImages* images_ = nullptr;
};

}  // namespace bow::pdf
