#pragma once

#include "bow/search/pairing/signature_table.h"
#include "bow/search/verify/verdict.h"

namespace bow {

/// Receives all that the table finds for a member, best first. It is called from several threads at once.
using RankingVisitor = std::function<void(MemberId member, std::span<const Scored> ranking)>;

/// For each member, the `count` most similar to it, or fewer. If even the last of them is a near copy, as
/// among the frames of a video, up to a quarter are replaced by related ones from far down the ranking, which
/// link the photo to the rest of its scene.
///
/// With `to_verify`, flipped photos are looked for too, and those that cannot hope to match are left out.
std::vector<std::vector<Scored>> find_neighbours(const SignatureTable& table, size_t count, bool to_verify,
                                                 const Monitor& monitor, const RankingVisitor& visit = {});

/// Takes clearly related photos from a ranking at geometrically growing depths beyond `depth`, and returns
/// the `most` deepest. So of any two groups of near copies, the photos of the smaller group reach the larger
/// one.
std::vector<Scored> far_neighbours(std::span<const Scored> ranking, size_t most, size_t depth);

/// The photos that `member` finds under a flip, except those that it finds far better as it is. `plain` is
/// its ranking without a flip.
std::vector<Scored> flipped_neighbours(const SignatureTable& table, MemberId member, QueryTransform flip,
                                       std::span<const Scored> plain);

/// An indexed photo as a query, also under those flips, which have up to that many features.
PreparedQuery flipped_query(const Snapshot& snapshot, ItemId photo, std::span<const QueryTransform> flips,
                            size_t features);

}  // namespace bow
