#include "bow/invindex/format/batch.h"

#include <algorithm>

namespace bow {

Batch::Batch(std::vector<FileRecord> records, const Vocabulary& vocabulary) {
  for (FileRecord& record : records) {
    contents_.push_back(
        {record.content, static_cast<uint32_t>(items_.size()), static_cast<uint32_t>(record.items.size())});
    timelines_.push_back(std::move(record.timeline));
    std::ranges::move(record.items, std::back_inserter(items_));
  }
  for (const ItemRecord& item : items_)
    word_lists_.push_back(pack_words(item.bag.words, item.features.words));
  postings_ = invert_features(items_.size(), vocabulary.posting_lists(),
                              [&](size_t item) -> const LocalFeatures& { return items_[item].features; });
  if (vocabulary.method() == Method::kForest)
    counts_ = invert_bags(items_.size(), vocabulary.posting_lists(),
                          [&](size_t item) -> const Bag& { return items_[item].bag; });
}

}  // namespace bow
