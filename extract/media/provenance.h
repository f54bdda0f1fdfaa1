#pragma once

#include <string>
#include <string_view>

#include "bow/base/geometry.h"
#include "bow/extract/formats/exif.h"

namespace bow {

/// What the header of a photo says about where it comes from, and about what it holds beside its pixels.
struct Provenance {
  bool has_camera_data = false;
  std::string taken;         ///< EXIF's time of the exposure, if it has one
  std::string taken_subsec;  ///< and the fraction of its second
  bool is_jpeg = false;
  bool is_heif = false;
  bool is_animated = false;
  bool is_richer = false;  ///< it has transparency, or more than 8 bits a sample
};

/// Throws PhotoError with the cause alone.
Provenance provenance_of(std::string_view photo);

/// A photo's raster as it is stored, before any EXIF turn, and what EXIF says of it.
struct Metadata {
  Size stored;
  ExifTags exif;
};

/// Throws PhotoError with the cause alone.
Metadata metadata_of(std::string_view photo);

}  // namespace bow
