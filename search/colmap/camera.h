#pragma once

// Cameras as COLMAP knows them before it reconstructs anything.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "bow/extract/media/provenance.h"

namespace bow::colmap {

/// Its parameters are the focal lengths, the principal point and then the distortion.
struct CameraModel {
  std::string_view name;
  size_t focal_lengths;
  size_t distortions;
  double first_distortion = 0;  ///< the others start at zero

  size_t parameters() const { return focal_lengths + 2 + distortions; }
};

/// Those that both COLMAP 3.13 and COLMAP 4 have. A model's id is its index.
constexpr auto kCameraModels = std::to_array<CameraModel>({{"SIMPLE_PINHOLE", 1, 0},
                                                           {"PINHOLE", 2, 0},
                                                           {"SIMPLE_RADIAL", 1, 1},
                                                           {"RADIAL", 1, 2},
                                                           {"OPENCV", 2, 4},
                                                           {"OPENCV_FISHEYE", 2, 4},
                                                           {"FULL_OPENCV", 2, 8},
                                                           {"FOV", 2, 1, 0.01},
                                                           {"SIMPLE_RADIAL_FISHEYE", 1, 1},
                                                           {"RADIAL_FISHEYE", 1, 2},
                                                           {"THIN_PRISM_FISHEYE", 2, 8},
                                                           {"RAD_TAN_THIN_PRISM_FISHEYE", 2, 12}});

/// Throws UsageError for an unknown name.
size_t camera_model_id(std::string_view name);

struct Camera {
  size_t model = 0;
  Size size;
  std::vector<double> parameters;  ///< in the order of its model, and in pixels
  bool is_calibrated = false;      ///< whether the focal length is more than a guess

  /// The focal lengths across and down, and the principal point.
  std::array<double, 4> intrinsics() const;
  bool is_fisheye() const {
    return model < kCameraModels.size() && kCameraModels[model].name.ends_with("FISHEYE");
  }
};

/// Throws UsageError unless `parameters` is empty, or could be those of a camera of that model.
void check_camera_parameters(size_t model, std::span<const double> parameters);

/// Without `parameters`, the principal point is the middle of the raster, and there is no distortion yet.
Camera camera_of(const Metadata& photo, size_t model, std::span<const double> parameters);

/// Photos share a camera if they have the same key: that of their make, model, focal length and size.
std::optional<std::string> camera_key(const Metadata& photo);

/// WGS 84 latitude and longitude in degrees, and the altitude in metres.
using GpsPosition = std::array<double, 3>;
std::optional<GpsPosition> gps_position(const Metadata& photo);

}  // namespace bow::colmap
