#pragma once

#include <map>

#include "bow/search/score/ranking.h"

namespace bow {

/// Turns the frames of one ranking into stretches of their videos, so that no moment is in two of them.
class Stretches {
 public:
  struct Found {
    double time;
    Stretch stretch;
  };

  Stretches(const Snapshot& snapshot, const Verifier* verifier, std::span<const Ranked> ranking)
      : snapshot_(snapshot), verifier_(verifier), ranking_(ranking) {}

  /// The new stretches around a frame. One that matches has a stretch for each time that it returns, which
  /// goes on while the frames show the query. Any other has its own span, unless that adjoins a stretch.
  std::vector<Found> take(const Ranked& frame);

 private:
  struct Video {
    std::vector<FrameSpan> spans;
    std::vector<bool> taken;               ///< for each span
    std::multimap<uint32_t, size_t> uses;  ///< the spans of each frame
  };

  Video& video_at(ItemId first_frame);
  bool shows_query(ItemId frame);

  const Snapshot& snapshot_;
  const Verifier* verifier_;
  std::span<const Ranked> ranking_;
  std::map<ItemId, Video> videos_;
  std::map<ItemId, bool> shows_query_;
};

}  // namespace bow
