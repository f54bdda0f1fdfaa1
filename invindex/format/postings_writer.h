#pragma once

#include "bow/invindex/format/item_source.h"

namespace bow {

/// A source of postings, and the number that each of its items gets in the new segment.
struct Renumbering {
  static constexpr LocalId kLeftOut = kMaxSegmentItems;

  const ItemSource* source;
  std::vector<LocalId> new_ids = std::vector<LocalId>(kMaxSegmentItems + 1, kLeftOut);
};

constexpr size_t kPostingSections = 9;

/// Writes the postings of the sources as one inverted file, and for a forest their counts too.
void write_postings(SectionWriter& out, std::span<const Renumbering> sources, const Vocabulary& vocabulary);

}  // namespace bow
