#pragma once

#include "bow/search/pairing/signature_table.h"
#include "bow/search/pairs.h"

namespace bow {

struct Link {
  MemberId first;  ///< the smaller
  MemberId second;
  float score;
  int inliers = 0;
};

/// Each photo with its most similar ones, sorted by the members. Each pair comes once, and is verified once.
std::vector<Link> find_links(const Snapshot& snapshot, std::span<const ItemId> members,
                             const PairsOptions& options, const Monitor& monitor);

}  // namespace bow
