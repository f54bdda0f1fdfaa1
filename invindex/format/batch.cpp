#include "bow/invindex/format/batch.h"

#include <numeric>

namespace bow {

Batch::Batch(std::vector<FileRecord> records, size_t words) : starts_(words + 1) {
  for (FileRecord& record : records) {
    contents_.push_back(
        {record.content, static_cast<uint32_t>(items_.size()), static_cast<uint32_t>(record.items.size())});
    std::ranges::move(record.items, std::back_inserter(items_));
  }
  for (const ItemRecord& item : items_) {
    word_counts_.push_back(static_cast<uint32_t>(item.bag.words.size()));
    for (const WordId word : item.bag.words) ++starts_[word];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  ids_.resize(starts_.back());
  counts_.resize(starts_.back());
  signatures_.resize(starts_.back());
  for (size_t item = items_.size(); item-- > 0;) {
    const Bag bag = std::move(items_[item].bag);
    for (size_t i = 0; i < bag.words.size(); ++i) {
      const uint32_t at = --starts_[bag.words[i]];
      ids_[at] = static_cast<LocalId>(item);
      counts_[at] = bag.counts[i];
      signatures_[at] = bag.signatures[i];
    }
  }
}

}  // namespace bow
