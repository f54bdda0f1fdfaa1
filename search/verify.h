#pragma once

#include "bow/search/consensus.h"
#include "bow/search/query.h"

namespace bow {

/// What geometry says of one photo.
struct Verdict {
  bool match = false;  ///< it shows the same object or place
  bool mirrored = false;
  int inliers = 0;
  float evidence = 0;  ///< the inliers, with those that could be chance or a pattern counting for less
  /// For a match, the corners of the query in the photo: top left, top right, bottom right, bottom left.
  std::vector<Point> outline;
  std::vector<float> debug;
};

/// A point of the query, and the same point in a photo.
struct Correspondence {
  Point query;
  Point photo;
};

/// Checks photos against one query. All results are in pixels of the full-size photos.
class Verifier {
 public:
  Verifier(const Snapshot& snapshot, const Query& query);

  Verdict verify(PhotoId photo) const;
  std::vector<Correspondence> correspondences(PhotoId photo) const;

 private:
  struct Fit {
    Consensus consensus;
    bool mirrored = false;
    size_t tentative = 0;
  };
  Fit best_fit(PhotoId photo) const;

  const Snapshot& snapshot_;
  const Query& query_;
  Frame frame_;
  std::vector<Matcher> matchers_;  ///< one for each view
};

}  // namespace bow
