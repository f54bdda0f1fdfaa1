#pragma once

// The one place where a photo becomes features, for indexing, training, queries and distances alike.

#include <optional>

#include "bow/extract/appearance.h"
#include "bow/extract/features.h"

namespace bow {

struct AnalysisOptions {
  ExtractorSettings extractor = {};
  std::optional<Rect> region = {};  ///< in pixels of the full-size photo; it is clipped to the photo
  bool features = true;             ///< whether to extract SIFT
  bool appearance = true;           ///< whether to describe colour, texture and shape
};

struct Analysis {
  Rect area;  ///< what was analysed, in pixels of the full-size photo
  Features features;
  Appearance appearance;
  uint64_t content = 0;  ///< the checksum of the file, or zero for pixels
  int pages = 1;         ///< of the file, of which the first was analysed
};

/// Throws PhotoError with the cause alone.
Analysis analyse(const PhotoInput& photo, const AnalysisOptions& options);

}  // namespace bow
