#pragma once

// What decode() asks of the decoder of any format, and what it gets back.

#include <functional>
#include <string>

#include "bow/base/support/byte_budget.h"
#include "bow/extract/decode.h"

namespace bow {

/// What the header of a photo says.
struct StoredHeader {
  Size size;  ///< before the EXIF turn
  int orientation = 1;
  double dots_per_inch = 0;
  size_t pixel_bytes = 0;  ///< of the whole photo, once it is decoded
  bool has_alpha = false;
  bool is_deep = false;  ///< whether a sample is anything but an unsigned byte
  bool is_animated = false;
  std::string exif = {};  ///< the whole block, if there is one
};

struct DecodeRequest {
  int directory = 0;  ///< of a TIFF
  /// How many times smaller the pixels may be, or zero if none are wanted. It may throw.
  std::function<int(const StoredHeader&)> reduction;
  /// Progressive JPEG, HEIC and others hold the whole photo while they decode. They claim it here.
  ByteBudget& memory;
};

struct PlainPixels {
  Image image;          ///< 8-bit grey or RGB
  std::string profile;  ///< the ICC profile that is still to be applied, if any
};

}  // namespace bow
