#pragma once

#include "bow/search/verify/homography.h"
#include "bow/vocab/query_terms.h"

namespace bow {

/// A tentative match between a feature of the query (`from`) and one of the photo (`to`).
struct FeatureMatch {
  Point from;
  Point to;
  int scale_steps;  ///< from the query's feature to the photo's, as in PackedKeypoint
  int angle_steps;
  int query_scale_step;
  WordId word;
  float cosine;   ///< between the query's residual and the photo's signature
  int ambiguity;  ///< how many query features match the photo's about as well, this one included
};

/// Matches the features of photos against those of one query.
class FeatureMatcher {
 public:
  /// `query` must outlive it. `words` is the number of posting lists.
  FeatureMatcher(const QueryTerms& query, size_t words);

  /// For each word, whether a feature with it can match at all.
  std::span<const uint8_t> words() const { return words_; }

  /// Matches each feature of the photo to the query feature with the same word and the nearest signature, if
  /// that is near enough. The most reliable matches come first.
  std::vector<FeatureMatch> match(const LocalFeatures& photo, Extent extent) const;

 private:
  const QueryTerms& query_;
  std::vector<uint32_t> starts_;  ///< where each word's terms start in the query
  std::vector<uint8_t> words_;
  float least_cosine_;
};

}  // namespace bow
