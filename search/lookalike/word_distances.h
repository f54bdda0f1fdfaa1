#pragma once

#include <memory>
#include <mutex>

#include "bow/search/measures/terms.h"
#include "bow/search/score/word_scores.h"

namespace bow {

/// The histogram that `metric` compares, over the whole vocabulary: TF-IDF shares that add up to one, or ones
/// for the words present.
std::vector<double> word_histogram(const Bag& bag, const TfIdf& tf_idf, Metric metric);

/// Distances between word histograms, through the inverted file.
///
/// A sum over all words is the photo's sum against an empty query, plus the query's against an empty photo,
/// plus a correction for each word that they share (Nister and Stewenius, 2006). So only the query's lists
/// are read. A maximum cannot be corrected, so for chebyshev each photo's heaviest words are kept.
class WordDistances {
 public:
  WordDistances(const Snapshot& snapshot, const TfIdf& tf_idf, const Derived& derived);

  /// For each ItemId. It is infinite where either side has no words.
  std::vector<double> from(const Bag& query, Metric metric, double p) const;

 private:
  struct List;
  struct Weighted {
    double value;
    uint64_t word;
  };
  using Heaviest = std::array<Weighted, 4>;  ///< of one photo's words, heaviest first
  struct Unshared {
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
  /// For each measure, with the order that it was last asked for.
  mutable std::array<Unshared, kMetricNames.size()> unshared_;
};

}  // namespace bow
