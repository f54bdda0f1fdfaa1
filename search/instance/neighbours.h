#pragma once

#include "bow/search/score/ranking.h"

namespace bow {

/// Up to `count` of the `candidates` that are worth matching with an indexed photo: the most similar ones. If
/// even the last of those matches, as among the frames of a video, up to a quarter give way to matches from
/// far down the ranking, which tie the photo to the rest of its scene. `verify` keeps the matches alone.
std::vector<Ranked> neighbours_of(const Snapshot& snapshot, ItemId photo, std::span<const ItemId> candidates,
                                  size_t count, bool verify);

}  // namespace bow
