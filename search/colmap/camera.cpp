#include "bow/search/colmap/camera.h"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "bow/base/option.h"

namespace bow::colmap {
namespace {

std::string tag_text(const Metadata& photo, std::string_view tag) {
  const auto found = photo.exif.find(tag);
  return found == photo.exif.end() ? "" : found->second;
}

/// The whole numbers or fractions of a tag, up to the first that is invalid.
std::vector<double> tag_numbers(const Metadata& photo, std::string_view tag) {
  std::istringstream text(tag_text(photo, tag));
  std::vector<double> numbers;
  for (int64_t above = 0; text >> above;) {
    int64_t below = 1;
    if (text.peek() == '/') text.ignore() >> below;
    if (below == 0) break;
    numbers.push_back(static_cast<double>(above) / static_cast<double>(below));
  }
  return numbers;
}

/// Zero if the photo lacks it.
double tag_number(const Metadata& photo, std::string_view tag) {
  const std::vector<double> numbers = tag_numbers(photo, tag);
  return numbers.empty() ? 0 : numbers[0];
}

/// In pixels, or zero if EXIF does not tell.
double exif_focal_length(const Metadata& photo) {
  constexpr double kFilmDiagonal = 43.27;
  if (const double equivalent = tag_number(photo, "FocalLengthIn35mmFilm"); equivalent > 0)
    return equivalent / kFilmDiagonal * std::hypot(photo.stored.width, photo.stored.height);
  constexpr std::array kMillimetresOfUnit = {0.0, 0.0, 25.4, 10.0, 1.0, 0.001};
  const double unit = tag_number(photo, "FocalPlaneResolutionUnit");
  if (unit < 2 || unit >= kMillimetresOfUnit.size()) return 0;
  return tag_number(photo, "FocalLength") * tag_number(photo, "FocalPlaneXResolution") /
         kMillimetresOfUnit[static_cast<size_t>(unit)];
}

}  // namespace

size_t camera_model_id(std::string_view name) {
  std::array<std::string_view, kCameraModels.size()> names;
  std::ranges::transform(kCameraModels, names.begin(), &CameraModel::name);
  return parse_choice(option_name("camera-model"), name, names);
}

Camera camera_of(const Metadata& photo, size_t model) {
  constexpr double kUsualFocalLength = 1.2;  // times the longer side
  const double known = exif_focal_length(photo);
  return {model, photo.stored,
          known > 0 ? known : kUsualFocalLength * std::max(photo.stored.width, photo.stored.height),
          known > 0};
}

std::optional<std::string> camera_key(const Metadata& photo) {
  const double equivalent = tag_number(photo, "FocalLengthIn35mmFilm");
  const double focal_length = equivalent > 0 ? equivalent : tag_number(photo, "FocalLength");
  if (!photo.exif.contains("Make") || !photo.exif.contains("Model") || focal_length <= 0) return std::nullopt;
  return fmt::format("{}\n{}\n{}\n{}x{}", tag_text(photo, "Make"), tag_text(photo, "Model"), focal_length,
                     photo.stored.width, photo.stored.height);
}

std::optional<GpsPosition> gps_position(const Metadata& photo) {
  const std::vector<double> latitude = tag_numbers(photo, "GPSLatitude");
  const std::vector<double> longitude = tag_numbers(photo, "GPSLongitude");
  const std::vector<double> altitude = tag_numbers(photo, "GPSAltitude");
  if (latitude.size() != 3 || longitude.size() != 3 || altitude.empty()) return std::nullopt;
  const auto degrees = [](const std::vector<double>& parts) {
    return parts[0] + parts[1] / 60 + parts[2] / 3600;
  };
  const auto sign = [&](std::string_view tag, std::string_view negative) {
    return tag_text(photo, tag).starts_with(negative) ? -1 : 1;
  };
  return GpsPosition{sign("GPSLatitudeRef", "S") * degrees(latitude),
                     sign("GPSLongitudeRef", "W") * degrees(longitude),
                     sign("GPSAltitudeRef", "1") * altitude[0]};
}

}  // namespace bow::colmap
