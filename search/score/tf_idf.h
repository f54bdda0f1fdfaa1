#pragma once

#include "bow/invindex/read/derived.h"
#include "bow/search/score/word_scores.h"

namespace bow {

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
  const Segment& segment = *part.segment;
  const bool has_counts = !segment.counts().lists.empty();
  const ItemLists& lists = has_counts ? segment.counts().lists : segment.postings().lists;
  const ListRange range = lists.range(word);
  const auto photos = lists.items(range);
  const auto counts =
      segment.counts().counts.read(has_counts ? range.first : 0, has_counts ? range.count : 0);
  const size_t size = segment.size();
  for (size_t i = 0, end = 0; i < photos.size(); i = end) {
    if (photos[i] >= size) segment.damaged("a list names a photo that is not there");
    for (end = i + 1; end < photos.size() && photos[end] == photos[i];) ++end;
    visit(part.first + photos[i], has_counts ? counts[i] : static_cast<uint16_t>(end - i));
  }
}

}  // namespace bow
