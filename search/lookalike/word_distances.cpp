#include "bow/search/lookalike/word_distances.h"

#include <cmath>
#include <numeric>

#include "bow/base/parallel.h"
#include "bow/search/lookalike/histograms.h"
#include "bow/search/measures/comparison.h"

namespace bow {
namespace {

std::vector<WordId> words_in(std::span<const double> histogram) {
  std::vector<WordId> words;
  for (WordId word = 0; word < histogram.size(); ++word) {
    if (histogram[word] > 0) words.push_back(word);
  }
  return words;
}

Sums against_empty_bin(const Measure& measure, double query) {
  Sums terms;
  bin_terms(measure, query, std::array{0.0}, {&terms, 1});
  return terms;
}

}  // namespace

std::vector<double> word_histogram(const Bag& bag, const TfIdf& tf_idf, Metric metric) {
  const auto weight = [&](size_t i) { return double{tf_idf.idfs()[bag.words[i]]} * bag.counts[i]; };
  double total = 0;
  for (size_t i = 0; i < bag.words.size(); ++i) total += weight(i);
  std::vector<double> histogram(tf_idf.idfs().size());
  for (size_t i = 0; i < bag.words.size(); ++i) {
    histogram[bag.words[i]] = compares_presence(metric) ? 1 : weight(i) / total;
  }
  return histogram;
}

/// The photos of one segment that have a word, and their histogram values for it.
struct WordDistances::List {
  /// The terms of each photo. They stay valid until the next call with the same `slot`.
  std::span<const Sums> terms(const Measure& measure, double query, size_t slot = 0) {
    buffers[slot].resize(values.size());
    bin_terms(measure, query, values, buffers[slot]);
    return buffers[slot];
  }

  std::vector<ItemId> photos;
  std::vector<double> values;
  std::array<std::vector<Sums>, 2> buffers;
};

WordDistances::WordDistances(const Snapshot& snapshot, const TfIdf& tf_idf, const Derived& derived)
    : snapshot_(snapshot), tf_idf_(tf_idf), derived_(derived), all_words_(tf_idf.idfs().size()) {
  std::iota(all_words_.begin(), all_words_.end(), 0);
}

template <class Visit>
void WordDistances::scan(std::span<const WordId> words, Metric metric, const Visit& visit) const {
  parallel_for(snapshot_.parts().size(), [&](size_t part) {
    List list;
    for (const WordId word : words) {
      list.photos.clear();
      list.values.clear();
      for_each_count(snapshot_.parts()[part], word, [&](ItemId photo, double count) {
        if (count == 0) return;
        list.photos.push_back(photo);
        list.values.push_back(
            compares_presence(metric) ? 1 : tf_idf_.idfs()[word] * count / tf_idf_.total(photo));
      });
      if (!list.photos.empty()) visit(word, list);
    }
  });
}

std::shared_ptr<const std::vector<Sums>> WordDistances::against_empty_query(const Measure& measure) const {
  EmptyQuerySums& cached = empty_query_sums_[static_cast<size_t>(measure.metric)];
  const std::lock_guard lock(cached.mutex);
  if (cached.sums && (measure.metric != Metric::kMinkowski || cached.p == measure.p)) return cached.sums;
  const auto add_up = [&](std::span<Sums> sums) {
    scan(all_words_, measure.metric, [&](WordId, List& list) {
      const auto terms = list.terms(measure, 0);
      for (size_t i = 0; i < terms.size(); ++i) {
        for (size_t k = 0; k < terms[i].size(); ++k) sums[list.photos[i]][k] += terms[i][k];
      }
    });
  };
  // Store only the default order on disk: a file for every --p that a server is asked for would fill it.
  const bool store_on_disk = measure.metric != Metric::kMinkowski || measure.p == kDefaultOrder;
  std::vector<Sums> sums =
      (store_on_disk ? derived_ : Derived())
          .get<Sums>("words-" + std::string(name_of(measure.metric)), snapshot_.id_count(), add_up);
  cached.p = measure.p;
  return cached.sums = std::make_shared<const std::vector<Sums>>(std::move(sums));
}

std::vector<Sums> WordDistances::added_sums(const Measure& measure, std::span<const double> query) const {
  const std::vector<WordId> words = words_in(query);
  Sums query_sums{};
  for (const WordId word : words)
    std::ranges::transform(query_sums, against_empty_bin(measure, query[word]), query_sums.begin(),
                           std::plus());
  std::vector<Sums> sums = *against_empty_query(measure);
  scan(words, measure.metric, [&](WordId word, List& list) {
    const auto shared = list.terms(measure, query[word]);
    const auto photo_alone = list.terms(measure, 0, 1);
    const Sums query_alone = against_empty_bin(measure, query[word]);
    for (size_t i = 0; i < shared.size(); ++i) {
      for (size_t k = 0; k < query_sums.size(); ++k)
        sums[list.photos[i]][k] += shared[i][k] - photo_alone[i][k] - query_alone[k];
    }
  });
  for (Sums& photo : sums) {
    std::ranges::transform(photo, query_sums, photo.begin(), std::plus());
    // For equal histograms the terms cancel, leaving only rounding error.
    if (std::abs(photo[0]) < 1e-12 * std::abs(query_sums[0])) photo[0] = 0;
  }
  return sums;
}

const std::vector<WordDistances::Heaviest>& WordDistances::heaviest() const {
  const auto find = [&](std::span<Heaviest> all) {
    scan(all_words_, Metric::kChebyshev, [&](WordId word, const List& list) {
      for (size_t i = 0; i < list.photos.size(); ++i) {
        Heaviest& kept = all[list.photos[i]];
        if (list.values[i] <= kept.back().value) continue;
        kept.back() = {list.values[i], word};
        std::ranges::sort(kept, std::greater(), &WeightedWord::value);
      }
    });
  };
  return heaviest_.get([&] { return derived_.get<Heaviest>("words-heaviest", snapshot_.id_count(), find); });
}

/// The photo's largest value in a word that the query lacks, or `floor` if that is more.
double WordDistances::heaviest_outside(ItemId photo, std::span<const double> query, double floor) const {
  for (const WeightedWord& kept : heaviest()[photo]) {
    if (kept.value <= floor || query[kept.word] == 0) return std::max(floor, kept.value);
  }
  const Bag bag = snapshot_.bag(photo);
  for (size_t i = 0; i < bag.words.size(); ++i) {
    if (query[bag.words[i]] == 0)
      floor = std::max(floor, double{tf_idf_.idfs()[bag.words[i]]} * bag.counts[i] / tf_idf_.total(photo));
  }
  return floor;
}

std::vector<Sums> WordDistances::largest_gaps(std::span<const double> query) const {
  const Measure measure{.metric = Metric::kChebyshev};
  std::vector<WordId> words = words_in(query);
  std::ranges::stable_sort(words, std::greater(), [&](WordId word) { return query[word]; });
  std::vector<Sums> sums(snapshot_.id_count());
  // For each photo, how many of the query's words it has in a row, heaviest first. The next word is then the
  // heaviest that it lacks.
  std::vector<uint32_t> run(snapshot_.id_count());
  scan(words, measure.metric, [&](WordId word, List& list) {
    const auto terms = list.terms(measure, query[word]);
    for (size_t i = 0; i < terms.size(); ++i) {
      const ItemId photo = list.photos[i];
      sums[photo][0] = std::max(sums[photo][0], terms[i][0]);
      if (run[photo] < words.size() && words[run[photo]] == word) ++run[photo];
    }
  });
  for (ItemId photo = 0; photo < sums.size(); ++photo) {
    const double lacking = run[photo] < words.size() ? query[words[run[photo]]] : 0;
    sums[photo][0] = heaviest_outside(photo, query, std::max(sums[photo][0], lacking));
  }
  return sums;
}

std::vector<double> WordDistances::from(const Bag& query, Metric metric, double p) const {
  std::vector<double> distances(snapshot_.id_count(), INFINITY);
  if (query.words.empty()) return distances;
  const std::vector<double> histogram = word_histogram(query, tf_idf_, metric);
  const Measure measure = histogram_measure(metric, p, histogram.size());
  const std::vector<Sums> sums =
      metric == Metric::kChebyshev ? largest_gaps(histogram) : added_sums(measure, histogram);
  const Comparison comparison(measure, histogram);
  for (ItemId photo = 0; photo < sums.size(); ++photo) {
    if (tf_idf_.total(photo) > 0) distances[photo] = comparison.distance(sums[photo]);
  }
  return distances;
}

}  // namespace bow
