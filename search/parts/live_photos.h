#pragma once

// A Live Photo is a photo and a clip of a few seconds, whose paths differ only in the extension.

#include <map>

#include "bow/search/score/ranking.h"

namespace bow {

class LivePhotos {
 public:
  LivePhotos(const Snapshot& snapshot, std::span<const Ranked> ranking)
      : snapshot_(snapshot), ranking_(ranking) {}

  /// Whether a frame is of such a clip, and the ranking has its photo, as a match if the frame is one.
  bool has_photo_for(const Ranked& frame);

 private:
  const Snapshot& snapshot_;
  std::span<const Ranked> ranking_;
  std::map<ItemId, bool> is_short_;  ///< by the first frame of a video
  /// Whether each photo of the ranking is a match, by its path without the extension.
  std::optional<std::map<std::string, bool>> photos_;
};

}  // namespace bow
