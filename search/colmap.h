#pragma once

#include <vector>

#include "bow/base/api.h"
#include "bow/base/monitor.h"
#include "bow/base/option.h"

namespace bow {

struct ColmapOptions {
  std::string database = {};
  std::string camera_model = "SIMPLE_RADIAL";
  bool single_camera = false;
  uint32_t max_side = 3200;
  /// COLMAP's limit of 8,192 counts a keypoint with two directions once, and is overshot by up to a level of
  /// its pyramid. So it keeps about this many.
  uint32_t max_features = 12000;
  /// The partners that retrieval finds for each photo. With up to twice as many photos, all pairs are
  /// matched.
  size_t top = 25;
  /// The calibration of the one camera that took all photos, in COLMAP's order for its model.
  std::vector<double> camera_params = {};
};

BOW_API Options options_of(ColmapOptions& options);

struct ColmapReport {
  size_t photos = 0;  ///< in the database now
  size_t added = 0;
  size_t skipped = 0;
  size_t pairs = 0;  ///< that have been matched, in this run or an earlier one
  size_t verified = 0;
  /// The names of the photos that verified pairs connect, largest part first.
  std::vector<std::vector<std::string>> parts;
  std::vector<std::string> alone;
};

/// Extracts, matches and verifies the photos in the folder `images`, into a database for COLMAP's mapper. It
/// goes on from what an earlier call left there, and refuses any other file. Throws Interrupted if the
/// monitor cancels it.
BOW_API ColmapReport write_colmap_database(const std::string& images, const ColmapOptions& options,
                                           const Monitor& monitor = {});

}  // namespace bow
