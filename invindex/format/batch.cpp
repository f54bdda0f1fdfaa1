#include "bow/invindex/format/batch.h"

#include <numeric>

namespace bow {

Batch::Batch(std::vector<PhotoRecord> records, size_t words)
    : records_(std::move(records)), starts_(words + 1) {
  for (const PhotoRecord& record : records_) {
    word_counts_.push_back(static_cast<uint32_t>(record.bag.words.size()));
    for (const WordId word : record.bag.words) ++starts_[word];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  photos_.resize(starts_.back());
  counts_.resize(starts_.back());
  signatures_.resize(starts_.back());
  for (size_t photo = records_.size(); photo-- > 0;) {
    const Bag bag = std::move(records_[photo].bag);
    for (size_t i = 0; i < bag.words.size(); ++i) {
      const uint32_t at = --starts_[bag.words[i]];
      photos_[at] = static_cast<LocalId>(photo);
      counts_[at] = bag.counts[i];
      signatures_[at] = bag.signatures[i];
    }
  }
}

}  // namespace bow
