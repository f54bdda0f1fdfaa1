#pragma once

#include "bow/invindex/read/derived.h"
#include "bow/invindex/read/snapshot.h"
#include "bow/search/index.h"

namespace bow {

/// One score for each ItemId. The entries of removed photos are meaningless.
using Scores = std::vector<float>;

/// The aggregated selective match kernel ASMK* (Tolias, Avrithis and Jegou, 2013). Photos outside `shard`
/// score zero, so the scores of all shards add up to the full result. `bag` may hold a word more than once.
Scores asmk_scores(const Snapshot& snapshot, const Bag& bag, Shard shard = {});

/// The textbook model: a photo is the histogram of its words, each count times the word's IDF. That is
/// ln((N + 1) / (n + 0.5)) for a word that n of the N live photos have, which is above zero even for one
/// photo.
class TfIdf {
 public:
  /// Reads all counts once.
  explicit TfIdf(const Snapshot& snapshot, const Derived& derived = {});

  std::span<const float> idfs() const { return idfs_; }
  /// The sum of a photo's histogram.
  double total(ItemId photo) const { return sizes_[photo].total; }

  Scores cosines(const Snapshot& snapshot, const Bag& bag) const;

 private:
  struct Sizes {
    double total;
    double square;  ///< the squared Euclidean length
  };

  std::vector<float> idfs_;
  std::vector<Sizes> sizes_;
};

/// Calls `visit(photo, count)` for each photo of `part` that has `word`, removed ones included.
template <class Visit>
void for_each_count(const LiveSegment& part, WordId word, const Visit& visit) {
  const auto photos = part.segment->items_with(word);
  const auto counts = part.segment->counts_of(photos);
  const size_t size = part.segment->size();
  for (size_t i = 0; i < photos.size(); ++i) {
    if (photos[i] >= size) part.segment->damaged("a list names a photo that is not there");
    visit(part.first + photos[i], counts[i]);
  }
}

}  // namespace bow
