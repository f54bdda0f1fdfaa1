#pragma once

#include "bow/search/score/hits.h"
#include "bow/search/verify/homography.h"

namespace bow {

/// A tentative match between a feature of the query (`from`) and one of the photo (`to`).
struct FeatureMatch {
  Point from;
  Point to;
  int scale_steps;  ///< from the query's feature to the photo's, as in PackedKeypoint
  int angle_steps;
  int query_scale_step;
  WordId word;
  float cosine;              ///< between the query's residual and the photo's signature
  uint32_t feature = 0;      ///< of the photo
  bool distinctive = false;  ///< no other feature of the query matches that one nearly as well
};

/// The features of a query and of a photo that have one word and close signatures.
struct TentativeMatches {
  Extent query;
  Extent photo;
  float least_cosine;
  size_t words;  ///< the number of posting lists
  std::vector<FeatureMatch> all;
  /// The best match of each feature of the photo, the most reliable first. Those of a repeated pattern are
  /// left out.
  std::vector<FeatureMatch> best;
};

/// Matches the features of photos against those of one query.
class FeatureMatcher {
 public:
  /// `query` must outlive it. `words` is the number of posting lists.
  FeatureMatcher(const QueryTerms& query, size_t words);

  /// For each word, whether a feature with it can match at all, and the opposite.
  std::span<const uint8_t> words() const { return words_; }
  std::span<const uint8_t> other_words() const { return other_words_; }

  /// The pairs of a term and a feature with its word and at least that cosine.
  std::vector<Hit> hits(const LocalFeatures& photo, float least_cosine) const {
    return find_hits(query_.terms, starts_, photo, least_cosine);
  }
  TentativeMatches match(const LocalFeatures& photo, Extent extent) const;

 private:
  const QueryTerms& query_;
  std::vector<uint32_t> starts_;  ///< where each word's terms start in the query
  std::vector<uint8_t> words_;
  std::vector<uint8_t> other_words_;
  float least_cosine_;
};

}  // namespace bow
