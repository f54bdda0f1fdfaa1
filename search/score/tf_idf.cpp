#include "bow/search/score/tf_idf.h"

#include <cmath>

#include "bow/base/parallel.h"

namespace bow {

namespace {

float idf_of(const Snapshot& snapshot, WordId word) {
  size_t photos = 0;
  for (const LiveSegment& part : snapshot.parts()) {
    for_each_count(part, word, [&](ItemId photo, unsigned) {
      photos += static_cast<size_t>(!part.is_removed(static_cast<LocalId>(photo - part.first)));
    });
  }
  return std::log((static_cast<float>(snapshot.size()) + 1) / (static_cast<float>(photos) + 0.5F));
}

}  // namespace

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
