#pragma once

#include "bow/extract/image.h"
#include "bow/extract/modules/video/ffmpeg.h"

namespace bow::video {

/// Scales decoded frames, and converts their colours. It keeps its tables from one frame to the next.
class Converter {
 public:
  /// High dynamic range is mapped to that of an ordinary screen.
  Image to_srgb(const AVFrame& frame, Size size);
  /// The same pixels as RGB, or as RGBA if they have alpha.
  Image to_stored_colours(const AVFrame& frame);
  /// It reads only a few rows for each that it writes.
  Image to_sketch(const AVFrame& frame, Size size);

 private:
  Owned<SwsContext> colour_;
  Owned<SwsContext> sketch_;
};

}  // namespace bow::video
