#pragma once

// The frames that stand for a video.

#include <cmath>

#include "bow/base/file_jobs.h"
#include "bow/extract/analyse.h"

namespace bow {

/// A span of a video, for which one key frame stands. Times are in milliseconds.
struct FrameSpan {
  uint32_t frame = 0;  ///< the number of the key frame within its video
  uint32_t start = 0;
  uint32_t time = 0;  ///< when the video shows that frame, or one much like it
  uint32_t end = 0;
  uint32_t shot = 0;  ///< it rises at each cut

  bool operator==(const FrameSpan&) const = default;
};

inline uint32_t milliseconds_of(double seconds) { return static_cast<uint32_t>(std::lround(seconds * 1000)); }
inline double seconds_of(uint32_t milliseconds) { return milliseconds / 1000.0; }

struct Timeline {
  /// They follow each other without a gap. A picture that returns has several.
  std::vector<FrameSpan> spans;
  std::string defect;  ///< why they do not cover a whole, sound video, if they do not
};

/// Reads a video once, in bounded memory, and hands each key frame to `keep` until that returns false.
/// `progress` gets seconds. Throws PhotoError with the cause alone.
Timeline choose_key_frames(const MediaFile& video, const ExtractorSettings& extractor,
                           const std::function<bool(Analysis)>& keep, const FileProgress& progress,
                           const Embedder* embedder);

}  // namespace bow
