#pragma once

#include "bow/invindex/format/item_source.h"

namespace bow {

/// One word of a query, and its posting list in one segment.
struct PostingList {
  Signature signature;
  float weight;
  std::span<const LocalId> photos;
  const Signature* signatures;
};

/// Each posting gives its photo weight * u^3, where u = 1 - hamming / 64, if u is above 0.1. The result has
/// at least `photos` entries.
std::vector<float> count_votes(std::span<const PostingList> lists, size_t photos);

}  // namespace bow
