#pragma once

// Reading the EXIF block of a photo of any format. A block may be empty or damaged, and then says nothing.

#include <map>
#include <string>
#include <string_view>

namespace bow {

constexpr double kCentimetresPerInch = 2.54;

/// The tags that decoding needs.
struct ExifSummary {
  int orientation = 1;
  bool has_lens_data = false;
  double dots_per_inch = 0;
};

ExifSummary summarise_exif(std::string_view block);

/// Values by the names of their tags, such as FocalLength. Numbers are separated by spaces, and a fraction is
/// written as 35/10. Any other value is in libexif's words.
using ExifTags = std::map<std::string, std::string, std::less<>>;

ExifTags exif_tags(std::string_view block);

}  // namespace bow
