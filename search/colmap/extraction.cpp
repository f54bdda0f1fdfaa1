#include "bow/search/colmap/extraction.h"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>

#include "bow/base/io/bytes.h"
#include "bow/base/os/file_status.h"
#include "bow/base/parallel.h"
#include "bow/base/support/wording.h"
#include "bow/extract/decode.h"
#include "bow/extract/formats/memory_errors.h"
#include "bow/extract/formats/picture_format.h"
#include "bow/extract/media/media_file.h"
#include "bow/extract/sift/extractors.h"
#include "bow/extract/sift/scale_space.h"

namespace bow::colmap {
namespace {

/// COLMAP's least response, in OpenCV's terms.
constexpr double kContrast = 0.02;
/// Fine features have the most exact places, and coarse ones match across the widest baselines.
constexpr double kScalePreference = 0.15;

/// The formats that both COLMAP 3.13 and COLMAP 4 read, as their makers build them.
constexpr std::array kFormats = {&kJpeg, &kPng, &kTiff, &kBmp, &kPnm};

void require_readable_by_colmap(const std::string& name, const MediaFile& file) {
  if (name.find_first_of("\\\n\r") != std::string::npos)
    throw PhotoError("COLMAP cannot carry a name with a backslash or a line break", "rename it");
  if (file.kind() == Kind::kVideo) throw PhotoError("COLMAP cannot read a video", "save its frames as JPEG");
  const auto refusal = [](std::string_view what) {
    return PhotoError(fmt::format("COLMAP cannot read {}", what), "convert it to JPEG, PNG or TIFF");
  };
  if (file.kind() == Kind::kRaw) throw refusal("camera RAW");
  const PictureFormat* format = readable_format(file.bytes());
  if (format == nullptr && file.kind() == Kind::kDocument) throw refusal("PDF");
  // The decoder says what is wrong with a file of no known format.
  if (format != nullptr && std::ranges::count(kFormats, format) == 0) throw refusal(format->name);
}

Features features_of(std::string_view bytes, const ColmapOptions& options, sift::ScaleSpace& pyramid) {
  const auto side = static_cast<int>(options.max_side);
  // The decoder may reduce a photo to three quarters of what it is asked for.
  const Picture picture = decode(bytes, any_picture_at((4 * side + 2) / 3), {.turned = false});
  const ExtractorSettings settings{
      .max_features = options.max_features, .contrast = kContrast, .scale_preference = kScalePreference};
  return in_pixels_of(sift::features_in(pyramid, bounded(to_grey(picture.image), side), settings),
                      picture.full);
}

/// Without a value if the file still has the bytes of `known`.
std::optional<NewImage> read_image(const std::string& path, const std::string& name,
                                   std::optional<FileVersion> known, uint64_t stamp,
                                   const ColmapOptions& options, sift::ScaleSpace& pyramid) {
  const MediaFile file(path);
  require_readable_by_colmap(name, file);
  const std::string_view bytes = file.bytes();
  const FileVersion version{stamp, checksum(bytes)};
  if (known && known->checksum == version.checksum) return std::nullopt;
  const Metadata metadata = metadata_of(bytes);
  return NewImage{name,
                  version,
                  camera_of(metadata, camera_model_id(options.camera_model), options.camera_params),
                  options.single_camera || !options.camera_params.empty()
                      ? std::optional<std::string>("single")
                      : camera_key(metadata),
                  gps_position(metadata),
                  features_of(bytes, options, pyramid)};
}

}  // namespace

void extract_images(const std::string& folder, std::span<const std::string> files,
                    const ColmapOptions& options, Database& database, ColmapReport& report,
                    const Monitor& monitor) {
  const StoredImages stored = database.images();
  tbb::enumerable_thread_specific<sift::ScaleSpace> pyramids;
  size_t unknown_cameras = 0;
  // What goes wrong with a photo is thrown when its turn comes, so that photos are skipped in order.
  const auto prepare = [&](const std::string& path) -> Finish {
    const std::string name = name_under(path, folder);
    const uint64_t stamp = stamp_of(path);
    const auto found = stored.find(name);
    const StoredImage known = found == stored.end() ? StoredImage() : found->second;
    if (found != stored.end() && (!known.version || known.version->stamp == stamp)) return [] {};
    try {
      monitor.reading(path);
      auto image = naming_lack_of_memory(
          [&] { return read_image(path, name, known.version, stamp, options, pyramids.local()); });
      if (!image) return [&database, id = known.id, stamp] { database.restamp(id, stamp); };
      return [&, image = std::move(*image)] {
        database.add(image);
        ++report.added;
        unknown_cameras += static_cast<size_t>(!image.camera_key);
      };
    } catch (const PhotoError& error) {
      return [error] { throw PhotoError(error); };
    }
  };
  const auto job = [&](size_t i) -> Finish {
    return [&, i, store = prepare(files[i])] {
      try {
        store();
      } catch (const PhotoError& error) {
        monitor.skip(files[i], error);
        ++report.skipped;
      }
      monitor.progress("Extracting", i + 1, files.size());
    };
  };
  parallel_ordered(files.size(), job, monitor.cancelled);
  monitor.throw_if_cancelled();
  if (unknown_cameras > 1) {
    monitor.advise(
        worded("{} photos have no EXIF that names their camera, so each gets its own; if one took them all, "
               "begin a new database with --single-camera",
               unknown_cameras));
  }
}

}  // namespace bow::colmap
