#pragma once

#include "bow/invindex/format/local_features.h"
#include "bow/search/verify/homography.h"

namespace bow {

/// A photo's size in units of its longest side. Geometric verification works in these units.
struct Extent {
  explicit Extent(Size size);

  Point operator()(PackedKeypoint keypoint) const { return {keypoint.x() * width, keypoint.y() * height}; }

  float pixels;  ///< the length of the longest side
  float width;
  float height;
};

/// A tentative match between a feature of the query (`from`) and one of the photo (`to`).
struct FeatureMatch {
  Point from;
  Point to;
  int scale_steps;  ///< from the query's feature to the photo's, as in PackedKeypoint
  int angle_steps;
  int query_scale_step;
  WordId word;
  int distance;   ///< the Hamming distance between their signatures
  int ambiguity;  ///< how many query features match the photo's about as well, this one included
};

/// Matches the features of photos against those of one query.
class FeatureMatcher {
 public:
  FeatureMatcher(const LocalFeatures& query, Extent extent, size_t words);

  /// Matches each feature of the photo to the query feature with the same word and the nearest signature, if
  /// that is near enough. The most reliable matches come first.
  std::vector<FeatureMatch> match(const LocalFeatures& photo, Extent extent) const;

 private:
  LocalFeatures query_;  ///< with its signatures padded for whole vectors
  Extent extent_;
  std::vector<uint32_t> starts_;  ///< where each word's features start in the query
};

}  // namespace bow
