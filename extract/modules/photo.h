#pragma once

// The module that decodes and encodes photos with libvips.

#include <string>
#include <string_view>
#include <vector>

#include "bow/extract/formats/picture_format.h"
#include "bow/extract/formats/stored_photo.h"

namespace bow {

/// What the directories of a TIFF file hold.
struct TiffLayout {
  /// The directory of each page. Previews, masks and the reduced levels of a pyramid are not pages. It stops
  /// one past kMostPages, and ends with a directory that cannot be read, if there is one.
  std::vector<int> pages;
  bool is_raw = false;  ///< it holds the data of a camera's sensor
};

struct PhotoSettings {
  bool quiet = false;  ///< as by quiet_codecs()
  bool tuned = false;  ///< as by tune_codecs()
};

/// Those that take the bytes of a photo throw PhotoError with the cause alone.
struct PhotoModule {
  static constexpr std::string_view kName = "photo";
  static constexpr std::string_view kReads = "photos";

  /// It is called once, before all the others.
  void (*start)(const PhotoSettings& settings);
  /// It takes any format but JPEG and BMP.
  PlainPixels (*decode)(std::string_view bytes, const DecodeRequest& request);
  TiffLayout (*tiff_layout)(std::string_view bytes);
  /// Converts four channels of CMYK, by their profile if they have one.
  Image (*inks_to_srgb)(const PlainPixels& inks);
  /// Lays RGBA on the background that shows it.
  Image (*flatten)(const Image& image);
  std::string (*encode_jpeg)(const Image& image, int quality);
  std::string (*encode_png)(const Image& image);
};

/// The module, loaded and started.
const PhotoModule& photo_module();

}  // namespace bow
