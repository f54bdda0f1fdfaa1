#pragma once

// The module that reads camera RAW with LibRaw.

#include <string>
#include <string_view>

#include "bow/extract/image.h"

namespace bow {

struct RawPicture {
  Size size;            ///< of the developed picture, before it is turned
  int orientation = 1;  ///< as in EXIF
  std::string jpeg;     ///< the largest preview, if it is a JPEG
  Image pixels;         ///< otherwise that preview, or the developed picture; they are not turned
};

/// Its functions throw PhotoError with the cause alone.
struct RawModule {
  static constexpr std::string_view kName = "raw";
  static constexpr std::string_view kReads = "camera RAW";

  /// The result has neither a JPEG nor pixels if the file has no preview.
  RawPicture (*preview)(std::string_view bytes);
  /// Develops the sensor's data, at half its size.
  RawPicture (*develop)(std::string_view bytes);
};

}  // namespace bow
