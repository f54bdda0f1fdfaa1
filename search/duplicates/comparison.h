#pragma once

// How two photos relate, by their pixels.

#include "bow/search/duplicates.h"
#include "bow/search/duplicates/specimen.h"

namespace bow {

struct PhotoComparison {
  /// What one of the two would be to the other as its keeper.
  struct Role {
    std::optional<Relation> relation;
    std::vector<Point> in_keeper;
    std::vector<Rect> changes;
  };

  bool are_copies() const { return second.relation == Relation::kCopy; }
  PhotoComparison reversed() const { return {second, first, -detail, -merit}; }

  Role first;
  Role second;
  /// These are positive if the first has more, and negative if the second has.
  int detail = 0;  ///< of two copies
  int merit = 0;   ///< as a keeper, as far as the contents of the files tell
};

/// What suggests that two photos are related.
struct Lead {
  bool by_features = false;  ///< otherwise they only have the same colours
  bool mirrored = false;
};

/// Throws as Index::read does.
PhotoComparison compare_photos(const Index& index, Specimens& specimens, ItemId first, ItemId second,
                               Lead lead);

}  // namespace bow
