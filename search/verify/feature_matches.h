#pragma once

#include "bow/invindex/format/local_features.h"
#include "bow/search/verify/homography.h"

namespace bow {

/// A photo's rectangle in units of its longest side, in which geometry is done.
struct Extent {
  explicit Extent(Size size);

  Point operator()(PackedKeypoint keypoint) const { return {keypoint.x() * width, keypoint.y() * height}; }

  float pixels;  ///< of the longest side
  float width;
  float height;
};

/// Two features that look alike.
struct FeatureMatch {
  Point from;
  Point to;
  int scale_steps;  ///< from the query's feature to the photo's, as in PackedKeypoint
  int angle_steps;
  WordId word;
  int distance;   ///< between their signatures
  int ambiguity;  ///< the query's features that look about as much like the photo's, itself included
};

/// Pairs the features of photos with those of one query.
class FeatureMatcher {
 public:
  FeatureMatcher(const LocalFeatures& query, Extent extent, size_t words);

  /// For each feature of the photo, the most alike of the query's with the same word, if that is close
  /// enough. The most trustworthy pairs come first.
  std::vector<FeatureMatch> match(const LocalFeatures& photo, Extent extent) const;

 private:
  LocalFeatures query_;  ///< with its signatures padded for whole vectors
  Extent extent_;
  std::vector<uint32_t> starts_;  ///< of each word's features in the query
};

}  // namespace bow
