#pragma once

#include "bow/search/query.h"
#include "bow/search/verify/ransac.h"

namespace bow {

/// The evidence of a bare match. Unrelated photos reach about 5.
constexpr float kLeastEvidence = 7;

/// What geometry says of one photo.
struct Verdict {
  bool match = false;        ///< it shows the same object or place
  QueryTransform transform;  ///< of the query, as the photo shows it
  bool copy = false;         ///< it is the query's own picture, perhaps resized or saved again
  int inliers = 0;
  float evidence =
      0;  ///< the inliers, with those that could be chance, a pattern or a logo counting for less
  float inlier_ratio = 0;  ///< the inliers over the features of whichever photo has fewer
  /// For a match, the corners of the query in the photo: top left, top right, bottom right, bottom left.
  std::vector<Point> outline;
};

/// Whether a match owes itself to something that the photos merely share, such as a logo or a backdrop: it is
/// slight, explains little of either, and another view has far more evidence.
bool is_overshadowed(const Verdict& verdict, float best_evidence);

/// In the order of an outline.
std::vector<Point> corners_of(Rect area);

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
  /// Whether the photo is the very file of the query.
  bool is_query(PhotoId photo) const { return snapshot_.identity(photo).content == query_.content; }

 private:
  struct Fit {
    PlanarFit plane;
    Verdict verdict;
  };
  Fit best_fit(PhotoId photo) const;

  const Snapshot& snapshot_;
  const Query& query_;
  Extent extent_;
  std::vector<FeatureMatcher> matchers_;  ///< one for each view
};

}  // namespace bow
