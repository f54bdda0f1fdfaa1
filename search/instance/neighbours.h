#pragma once

#include "bow/search/score/ranking.h"

namespace bow {

/// The `count` candidates most similar to an indexed photo, or fewer. If even the last of them matches, as
/// among the frames of a video, up to a quarter are replaced by matches from far down the ranking, which link
/// the photo to the rest of its scene. With `verify`, only verified matches are returned.
std::vector<Ranked> neighbours_of(const Snapshot& snapshot, ItemId photo, std::span<const ItemId> candidates,
                                  size_t count, bool verify);

}  // namespace bow
