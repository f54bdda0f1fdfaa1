#pragma once

// A photo as a query keeps it.

#include "bow/vocab/bag.h"

namespace bow {

/// One feature of a query under one word. Since a feature may lie near the border of its word, it is looked
/// for under the next nearest too (Jegou, Douze and Schmid, 2010).
struct QueryTerm {
  Residual residual;
  WordId word = 0;
  PackedKeypoint keypoint;
  float weight = 1;  ///< how much a match of it says; about one on average under the nearest word
};

struct QueryTerms {
  std::vector<QueryTerm> terms;           ///< sorted by word
  Size size;                              ///< of the photo
  std::vector<PackedKeypoint> keypoints;  ///< one for each feature
};

struct QuantisedQuery {
  Bag bag;  ///< of as many features as an index would keep
  QueryTerms terms;
};

/// `features` are ordered best first. Each is looked for under at most `most_words` words.
QuantisedQuery quantise_query(const Vocabulary& vocabulary, const Features& features,
                              size_t most_words = SIZE_MAX);

/// The terms of an indexed photo. Each feature has one word, and its residual only signs.
QueryTerms terms_of(const LocalFeatures& features, Size size, const Vocabulary& vocabulary);

}  // namespace bow
