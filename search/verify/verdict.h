#pragma once

#include "bow/search/result.h"
#include "bow/search/score/prepared_query.h"
#include "bow/search/verify/model.h"

namespace bow {

/// Takes points of the query's full-size photo to another full-size photo.
struct Projection {
  /// A point of the query in the units of verification.
  Point unit(Point point) const;
  /// The reverse.
  Point from_unit(Point point) const;
  Point operator()(Point point) const;
  std::vector<Point> operator()(std::vector<Point> points) const;

  Homography map;
  Point origin;           ///< of the query's area
  Extent extent{Size()};  ///< of that area
  bool mirrored = false;
  float photo_pixels = 1;  ///< the longest side
};

/// How a query lies in a photo, whether or not that makes a match.
struct Alignment {
  Verdict verdict;
  std::vector<Correspondence> inliers;
  std::vector<int> scale_steps;  ///< of each inlier in the query, as in PackedKeypoint
  Projection projection;         ///< meaningless without inliers
};

/// Checks photos against one query. A verdict depends on nothing but the two. All results are in pixels of
/// the full-size photos.
class Verifier {
 public:
  Verifier(const Snapshot& snapshot, const PreparedQuery& query);

  const PreparedQuery& query() const { return query_; }

  Verdict verify(ItemId photo) const;
  /// The projection is usable at `corners`.
  Alignment align(ItemId photo, std::vector<Point> corners) const;
  /// The same, without asking whether the shared part is the subject. Its verdict is never a match.
  Alignment locate(ItemId photo) const;
  std::vector<Correspondence> correspondences(ItemId photo) const {
    return align(photo, corners_of(query_.area)).inliers;
  }
  /// Whether the photo is the query's own picture.
  bool is_query(ItemId photo) const { return is_own_item(snapshot_, query_, photo); }
  /// `first`, if that verdict on the photo is a match, and one for each further place that shows the query.
  std::vector<Verdict> occurrences(ItemId photo, Verdict first) const;

  /// What the model weighs of the untransformed query and the photo, if anything fits.
  std::optional<Signals> signals(ItemId photo) const { return fit(0, photo, 0).signals; }

 private:
  struct Fit {
    TwoViewGeometry geometry;
    Verdict verdict = {};
    std::optional<Signals> signals = {};
  };
  /// Unless the inliers are beyond chance with `least_probability`, the rest of the photos is not compared.
  /// The photo's features within the outlines of `known` are left out.
  Fit fit(size_t variant, ItemId photo, float least_probability, std::span<const Verdict> known = {}) const;
  /// Under this, the second question changes the probability too little to be worth its time.
  static constexpr float kNegligibleProbability = 0.2F;
  Fit best_fit(ItemId photo, std::span<const Verdict> known = {},
               float least_probability = kNegligibleProbability) const;
  Alignment alignment_of(const Fit& fit, ItemId photo, std::vector<Point> corners) const;
  LocalFeatures features_outside(ItemId photo, std::span<const uint8_t> words,
                                 std::span<const Verdict> known) const;
  /// The verdict of a fit, with its outlines if it is a match.
  Verdict outlined(const Fit& fit, ItemId photo) const;
  Projection projection_of(const Fit& fit, Extent extent, std::vector<Point> corners) const;

  const Snapshot& snapshot_;
  const PreparedQuery& query_;
  Extent extent_;
  std::vector<FeatureMatcher> matchers_;  ///< one for each query variant
};

}  // namespace bow
