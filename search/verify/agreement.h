#pragma once

// The second question about a pair: does the rest of what both photos show agree too?

#include "bow/search/verify/ransac.h"

namespace bow {

/// It covers the detail that both photos have where they overlap. A feature agrees if it has a close match at
/// the very place where the dominant plane puts it, or on its epipolar line. The shares weigh all areas
/// alike, except that the middle counts more.
struct Agreement {
  float share = 0;  ///< of the detail that agrees
  float local_share =
      0;  ///< the same, around the features that agree; it is high if the photos share their pixels there
  float conflict = 0;  ///< the share of the area in which far less agrees than that
  float on_plane = 0;  ///< how many features agree with the plane
  /// The share of the detail that has a twin elsewhere in the other photo and none nearby, as glyphs and
  /// tiles have.
  float displaced = 0;
  float variety =
      0;            ///< near one if the photo's features have different words, and less for text or a pattern
  float shift = 0;  ///< how far the median inlier has moved within the frame, as a share of its size
};

/// `photo` has all the photo's features, and starts with those that `matches` were made from. Those of a word
/// are adjacent.
Agreement agreement_of(const TwoViewGeometry& geometry, const TentativeMatches& matches,
                       std::span<const PackedKeypoint> query, const LocalFeatures& photo);

}  // namespace bow
