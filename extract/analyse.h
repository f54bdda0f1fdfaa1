#pragma once

// The one place where a picture becomes features, for indexing, training, queries and distances alike.

#include <optional>

#include "bow/extract/appearance.h"
#include "bow/extract/embedding.h"
#include "bow/extract/features.h"
#include "bow/extract/media/pictures.h"

namespace bow {

struct AnalysisOptions {
  ExtractorSettings extractor = {};
  std::optional<Rect> region = {};  ///< in pixels of the full-size picture; it is clipped to that
  bool features = true;             ///< whether to extract SIFT
  bool appearance = true;           ///< whether to describe colour, texture and shape
  const Embedder* embedder = nullptr;
};

struct Analysis {
  Position position;
  Size full;  ///< of the picture
  Rect area;  ///< what was analysed, in pixels of the full-size picture
  Features features;
  Appearance appearance;
  Origin origin = Origin::kUnknown;
  Embedding embedding = {};
};

// All of these throw PhotoError with the cause alone.

/// The whole picture, large enough for `region` of it to have `side`. `position` is resolved.
Picture read_for_region(const Pictures& pictures, Position position, std::optional<Rect> region, double side);
/// The pixels that show `area` of the full-size picture. It is clipped to that.
Image pixels_of(const Picture& picture, Rect area);

/// `position` is as a user gives it.
Analysis analyse(const Pictures& pictures, Position position, const AnalysisOptions& options);

/// The first picture of a file, or the pixels.
Analysis analyse(const PhotoInput& photo, const AnalysisOptions& options);

/// Chooses the tiles of a picture.
using Tiling = std::function<std::vector<Rect>(const PictureHeader&)>;

/// The whole picture, and then each of its tiles. Those get no embedding.
std::vector<Analysis> analyse_in_tiles(const Pictures& pictures, Position position,
                                       const ExtractorSettings& extractor, const Tiling& tiling,
                                       const Embedder* embedder = nullptr);

}  // namespace bow
