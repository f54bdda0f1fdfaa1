#pragma once

// Whether two pictures that are no copies come from one exposure.

#include "bow/search/duplicates/overlay.h"

namespace bow {

/// How the places that two pictures share compare, whatever their tones.
struct LocalChanges {
  /// Their detail is the same, apart from what one of them has added or removed.
  bool is_one_exposure = false;
  /// Positive if the first has something that the second lacks, such as a caption; negative the other way.
  int addition = 0;
  std::vector<Rect> places;  ///< that differ, in the second full-size picture
};

/// `is_print` says that both are pages. Pages with different words are not versions of each other.
LocalChanges local_changes(Overlay overlay, Size second_full, bool is_print);

/// How a picture lies around another that it shows.
struct Surroundings {
  double shared = 0;      ///< the share of its area that shows the other
  bool is_whole = false;  ///< it shows nothing else
  bool is_plain = false;  ///< the rest is mostly of one tone, as a frame or a margin is
  bool has_seam = false;  ///< the other's border is an edge in it, as in a frame or a collage
};

/// `outline` is that of the other picture, in this one's full-size pixels. `slack` is how many of those the
/// outline may be off.
Surroundings surroundings_of(const GreyPicture& picture, std::span<const Point> outline, double slack);

}  // namespace bow
