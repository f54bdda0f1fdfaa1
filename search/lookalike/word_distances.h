#pragma once

#include <memory>
#include <mutex>

#include "bow/search/measures/terms.h"
#include "bow/search/score/tf_idf.h"

namespace bow {

/// The histogram that `metric` compares, over the whole vocabulary: TF-IDF shares that add up to one, or ones
/// for the words present.
std::vector<double> word_histogram(const Bag& bag, const TfIdf& tf_idf, Metric metric);

/// Distances between word histograms, through the inverted file.
///
/// A sum over all words equals the photo's sum against an empty query, plus the query's sum against an empty
/// photo, plus a correction for each word that both have (Nister and Stewenius, 2006). So only the posting
/// lists of the query's words are read. A maximum cannot be corrected this way, so for chebyshev each photo's
/// heaviest words are stored.
class WordDistances {
 public:
  WordDistances(const Snapshot& snapshot, const TfIdf& tf_idf, const Derived& derived);

  /// The distance for each ItemId. It is infinite if the query or the photo has no words.
  std::vector<double> from(const Bag& query, Metric metric, double p) const;

 private:
  struct List;
  struct WeightedWord {
    double value;
    uint64_t word;
  };
  using Heaviest = std::array<WeightedWord, 4>;  ///< a photo's heaviest words, in descending order
  struct EmptyQuerySums {
    std::mutex mutex;
    double p = 0;
    std::shared_ptr<const std::vector<Sums>> sums;
  };

  template <class Visit>
  void scan(std::span<const WordId> words, Metric metric, const Visit& visit) const;
  std::shared_ptr<const std::vector<Sums>> against_empty_query(const Measure& measure) const;
  std::vector<Sums> added_sums(const Measure& measure, std::span<const double> query) const;
  const std::vector<Heaviest>& heaviest() const;
  double heaviest_outside(ItemId photo, std::span<const double> query, double floor) const;
  std::vector<Sums> largest_gaps(std::span<const double> query) const;

  const Snapshot& snapshot_;
  const TfIdf& tf_idf_;
  const Derived& derived_;
  std::vector<WordId> all_words_;
  Lazy<std::vector<Heaviest>> heaviest_;
  /// A cache for each measure. For minkowski it holds the order that was last asked for.
  mutable std::array<EmptyQuerySums, kMetricNames.size()> empty_query_sums_;
};

}  // namespace bow
