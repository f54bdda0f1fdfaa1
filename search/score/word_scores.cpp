#include "bow/search/score/word_scores.h"

#include <cmath>

#include "bow/base/parallel.h"
#include "bow/search/score/votes.h"

namespace bow {

namespace {

float idf_of(const Snapshot& snapshot, WordId word) {
  return std::log((static_cast<float>(snapshot.size()) + 1) /
                  (static_cast<float>(snapshot.items_with(word)) + 0.5F));
}

}  // namespace

Scores asmk_scores(const Snapshot& snapshot, const Bag& bag, Shard shard) {
  std::vector<float> weights(bag.words.size());
  // This is parallel because, once photos have been removed, counting a word's photos means reading its list.
  parallel_runs(weights.size(), 512, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) weights[i] = idf_of(snapshot, bag.words[i]);
  });
  Scores scores(snapshot.id_count());
  // A photo's votes are summed in word order, so its score does not depend on the division into segments.
  parallel_for(snapshot.parts().size(), [&](size_t index) {
    if (index % shard.count != shard.first) return;
    const LiveSegment& part = snapshot.parts()[index];
    const Segment& segment = *part.segment;
    std::vector<PostingList> lists;
    lists.reserve(bag.words.size());
    for (size_t i = 0; i < bag.words.size(); ++i) {
      const auto photos = segment.items_with(bag.words[i]);
      if (!photos.empty())
        lists.push_back({bag.signatures[i], weights[i], photos, segment.signatures_of(photos).data()});
    }
    const std::vector<float> votes = count_votes(lists, segment.size());
    const auto word_counts = segment.word_counts();
    for (size_t photo = 0; photo < segment.size(); ++photo) {
      const float norms =
          std::sqrt(static_cast<float>(word_counts[photo]) * static_cast<float>(bag.words.size()));
      scores[part.first + photo] = votes[photo] / std::max(norms, 1.0F);
    }
  });
  return scores;
}

TfIdf::TfIdf(const Snapshot& snapshot, const Derived& derived) {
  idfs_ = derived.get<float>("idf", snapshot.vocabulary().size(), [&](std::span<float> idfs) {
    parallel_for(idfs.size(), [&](size_t word) { idfs[word] = idf_of(snapshot, static_cast<WordId>(word)); });
  });
  sizes_ = derived.get<Sizes>("tf-idf", snapshot.id_count(), [&](std::span<Sizes> sizes) {
    parallel_for(snapshot.parts().size(), [&](size_t part) {
      for (WordId word = 0; word < idfs_.size(); ++word) {
        const double weight = idfs_[word];
        for_each_count(snapshot.parts()[part], word, [&](ItemId photo, double count) {
          sizes[photo].total += weight * count;
          sizes[photo].square += weight * weight * count * count;
        });
      }
    });
  });
}

Scores TfIdf::cosines(const Snapshot& snapshot, const Bag& bag) const {
  double squares = 0;
  for (size_t i = 0; i < bag.words.size(); ++i)
    squares += std::pow(double{idfs_[bag.words[i]]} * bag.counts[i], 2);
  std::vector<double> dots(snapshot.id_count());
  parallel_for(snapshot.parts().size(), [&](size_t part) {
    for (size_t i = 0; i < bag.words.size(); ++i) {
      if (bag.counts[i] == 0) continue;
      const double idf = idfs_[bag.words[i]];
      const double weight = idf * idf * bag.counts[i];
      for_each_count(snapshot.parts()[part], bag.words[i],
                     [&](ItemId photo, double count) { dots[photo] += weight * count; });
    }
  });
  Scores scores(dots.size());
  for (size_t photo = 0; photo < dots.size(); ++photo) {
    if (dots[photo] > 0)
      scores[photo] = static_cast<float>(dots[photo] / std::sqrt(sizes_[photo].square * squares));
  }
  return scores;
}

}  // namespace bow
