#include "bow/search/colmap/camera.h"

#include <fmt/format.h>

#include <algorithm>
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

std::array<double, 4> Camera::intrinsics() const {
  // COLMAP may have given the camera a model that is newer than this list.
  if (model >= kCameraModels.size() || parameters.size() != kCameraModels[model].parameters()) {
    const double focal_length = parameters.empty() ? 1 : parameters[0];
    return {focal_length, focal_length, size.width / 2.0, size.height / 2.0};
  }
  const size_t last = kCameraModels[model].focal_lengths - 1;
  return {parameters[0], parameters[last], parameters[last + 1], parameters[last + 2]};
}

void check_camera_parameters(size_t model, std::span<const double> parameters) {
  const CameraModel& form = kCameraModels.at(model);
  if (parameters.empty() ||
      (parameters.size() == form.parameters() && std::ranges::min(parameters.first(form.focal_lengths)) > 0))
    return;
  throw UsageError(
      worded("--camera-params takes {} numbers for {}", form.parameters(), form.name),
      "give the focal length in pixels, the principal point and any distortion, as COLMAP orders them");
}

Camera camera_of(const Metadata& photo, size_t model, std::span<const double> parameters) {
  if (!parameters.empty()) return {model, photo.stored, {parameters.begin(), parameters.end()}, true};
  constexpr double kUsualFocalLength = 1.2;  // times the longer side
  const auto [width, height] = photo.stored;
  const double known = exif_focal_length(photo);
  const CameraModel& form = kCameraModels.at(model);
  std::vector<double> values(form.focal_lengths,
                             known > 0 ? known : kUsualFocalLength * std::max(width, height));
  values.insert(values.end(), {width / 2.0, height / 2.0, form.first_distortion});
  values.resize(form.parameters());
  return {model, photo.stored, std::move(values), known > 0};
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
