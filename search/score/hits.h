#pragma once

// Comparing the terms of a query with stored signatures.

#include "bow/vocab/query_terms.h"

namespace bow {

/// A term of a query and a signature that is close to it.
struct Hit {
  uint32_t term;
  uint32_t signature;
  float cosine;
};

/// One term, and the signatures under its word.
struct TermList {
  const Residual* residual;
  std::span<const Signature> signatures;
  uint32_t term;
  uint32_t first;  ///< the number that a Hit gives the first signature
};

/// Appends the pairs with at least that cosine, in the order of the lists. It gives up, and returns false,
/// once there are more than `most_hits`.
bool find_hits(std::span<const TermList> lists, float least_cosine, size_t most_hits, std::vector<Hit>& hits);

/// The pairs of a term and a feature with its word and at least that cosine, in the order of the features.
/// The terms of a word lie from `starts[word]` to the next start.
std::vector<Hit> find_hits(std::span<const QueryTerm> terms, std::span<const uint32_t> starts,
                           const LocalFeatures& features, float least_cosine);

}  // namespace bow
