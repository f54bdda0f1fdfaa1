#include "bow/search/colmap.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

#include "bow/base/support/wording.h"
#include "bow/base/text.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/search/colmap/extraction.h"
#include "bow/search/colmap/pairing.h"
#include "bow/search/pairing/name_groups.h"

namespace bow {
namespace {

/// The options that all photos of a database must have in common.
std::string settings_of(const ColmapOptions& options) {
  const std::string camera = !options.camera_params.empty()
                                 ? fmt::format("camera-params {}, ", fmt::join(options.camera_params, ","))
                             : options.single_camera ? "single-camera, "
                                                     : "";
  return fmt::format("camera-model {}, {}max-side {}, max-features {}", options.camera_model, camera,
                     options.max_side, options.max_features);
}

/// Refuses a folder that has none of the images of the database, and tells of those that are missing.
void check_stored_images(const colmap::Database& database, const std::string& folder,
                         const Monitor& monitor) {
  const colmap::StoredImages images = database.images();
  std::vector<std::string> missing;
  for (const auto& [name, image] : images) {
    if (stamp_of(joined(folder, name)) == 0) missing.push_back(name);
  }
  if (missing.empty()) return;
  if (missing.size() == images.size()) {
    throw Error(fmt::format("none of the photos in {} is in {}", database.file().string(), folder),
                "name the folder that holds them, or a new database");
  }
  monitor.notice(fmt::format(
      "the database keeps {} that the folder no longer has, such as {}; to do without, write a new one",
      counted(missing.size(), "photo"), missing[0]));
}

void describe_parts(const colmap::Database& database, ColmapReport& report) {
  const colmap::StoredImages images = database.images();
  const auto pairs = database.pairs();
  report.photos = images.size();
  report.pairs = pairs.size();
  report.verified = std::ranges::count_if(pairs, [](const auto& pair) { return pair.second; });
  const auto part_of = colmap::connected_parts(images, pairs);
  NamesByPart parts;
  for (const auto& [name, image] : images) parts[part_of.at(image.id)].push_back(name);
  NameGroups sorted = sorted_groups(std::move(parts));
  report.parts = std::move(sorted.groups);
  report.alone = std::move(sorted.alone);
}

}  // namespace

Options options_of(ColmapOptions& options) {
  return {text_option("database", "FILE", options.database, "The database to write, or to add to"),
          text_option("camera-model", "NAME", options.camera_model,
                      "COLMAP's name of the camera model (default: " + options.camera_model + ")"),
          {"camera-params", "F,CX,CY,...", "The calibration of the one camera that took all photos",
           [&](std::string_view text) {
             constexpr double kLargest = 1e9;
             options.camera_params.clear();
             for (const std::string& part : split(text, ','))
               options.camera_params.push_back(
                   parse_number(option_name("camera-params"), boost::trim_copy(part), -kLargest, kLargest));
           }},
          flag_option("single-camera", options.single_camera, "All photos share one camera"),
          count_option("max-side", options.max_side, kLeastMaxSide, kMostMaxSide,
                       "Reduce photos to this many pixels"),
          count_option("max-features", options.max_features, 1, kMostFeatures, "Features kept of each photo"),
          count_option("top", options.top, 1, UINT32_MAX,
                       "Partners for each photo; up to twice as many photos are all matched")};
}

ColmapReport write_colmap_database(const std::string& images, const ColmapOptions& options,
                                   const Monitor& monitor) {
  if (options.database.empty()) throw UsageError("no database is named", worded("give --database a file"));
  colmap::check_camera_parameters(colmap::camera_model_id(options.camera_model), options.camera_params);
  require_exists(images);
  if (!fs::is_directory(images))
    throw UsageError(images + " is no folder", "name the folder that holds the photos");
  const std::string folder = fs::canonical(images);
  const std::vector<std::string> files = list_photos(std::array{folder}, options.database, monitor);

  const auto opened = colmap::open_database(options.database, settings_of(options));
  colmap::Database& database = *opened;
  check_stored_images(database, folder, monitor);
  ColmapReport report;
  colmap::extract_images(folder, files, options, database, report, monitor);
  colmap::pair_images(folder, options.top, database, monitor);
  describe_parts(database, report);
  if (report.photos == 0) throw Error("no photo in " + images + " can be used");
  return report;
}

}  // namespace bow
