#include "bow/search/lookalike/lookalike.h"

#include <fmt/format.h>

#include <cmath>

#include "bow/base/support/wording.h"
#include "bow/search/lookalike/appearance_distances.h"
#include "bow/search/lookalike/embedding_distances.h"
#include "bow/search/lookalike/fusion.h"
#include "bow/search/lookalike/whitened_feature.h"
#include "bow/search/lookalike/word_distances.h"
#include "bow/search/measures/palettes.h"
#include "bow/search/score/embedding_scores.h"

namespace bow {
namespace {

/// Limits on the Minkowski order. Below the first, distances overflow a float score. Above the second, the
/// corrections that WordDistances adds up lose the distance to rounding.
constexpr double kLeastOrder = 0.1;
constexpr double kMostOrderForWords = 10;

/// Converts a distance to a score: the underlying similarity if the measure has one, else 1 / (1 + distance).
double score_of(double distance, Metric metric) {
  const bool complement = metric == Metric::kCosine || metric == Metric::kPearson ||
                          metric == Metric::kIntersection || metric == Metric::kJaccard;
  return complement ? 1 - distance : 1 / (1 + distance);
}

std::vector<WeightedFeature> features_to_compare(const SearchOptions& options) {
  const Metric metric = options.metric.value_or(Metric::kAsmk);
  std::vector<WeightedFeature> features = options.features;
  if (features.empty()) features = {{suits(metric, Feature::kWords) ? Feature::kWords : Feature::kColour}};
  for (const WeightedFeature& named : features) {
    if (options.metric) require_suitable(metric, named.feature);
    if (metric == Metric::kMinkowski && named.feature == Feature::kWords && options.p > kMostOrderForWords)
      throw UsageError(worded("words take a --p up to {}", kMostOrderForWords),
                       worded("use --metric chebyshev for more"));
  }
  if (metric == Metric::kMinkowski && options.p < kLeastOrder)
    throw UsageError(worded("a search takes a --p of {} or more", kLeastOrder),
                     worded("use --metric hamming for less"));
  return features;
}

}  // namespace

bool by_words_alone(const SearchOptions& options) {
  const std::vector<WeightedFeature> features = features_to_compare(options);
  return features.size() == 1 && features[0].feature == Feature::kWords;
}

class Lookalikes::State {
 public:
  State(const Snapshot& snapshot, Derived derived)
      : snapshot_(snapshot), derived_(std::move(derived)), photos_(snapshot.items()) {}

  const TfIdf& tf_idf() const {
    return tf_idf_.get([&] { return TfIdf(snapshot_, derived_); });
  }

  /// Ranks by the exact distance under one Feature and one measure.
  std::vector<Ranked> nearest(const PreparedQuery& query, Feature feature, std::span<const ItemId> candidates,
                              const SearchOptions& options) const {
    const std::vector<double> distances = *options.metric == Metric::kEmd
                                              ? nearest_by_emd(query, candidates, options.top)
                                              : by_id(this->distances(query, feature, options));
    std::vector<ItemId> measured;
    Scores nearness(distances.size());
    for (const ItemId photo : candidates) {
      nearness[photo] = -static_cast<float>(distances[photo]);
      if (std::isfinite(distances[photo])) measured.push_back(photo);
    }
    std::vector<Ranked> ranking = best_of(snapshot_, measured, nearness, options.top);
    for (Ranked& ranked : ranking) {
      ranked.distance = distances[ranked.photo];
      ranked.score = static_cast<float>(score_of(*ranked.distance, *options.metric));
    }
    // Distances that differ may have tied as floats.
    std::ranges::stable_sort(ranking, {}, &Ranked::distance);
    return ranking;
  }

  std::vector<Ranked> most_alike(const PreparedQuery& query, std::span<const WeightedFeature> features,
                                 std::span<const ItemId> candidates, const SearchOptions& options) const {
    std::vector<Channel> channels;
    for (const WeightedFeature& named : features) {
      channels.push_back(channel(query, named.feature, options));
      channels.back().weight = named.weight;
    }
    const bool expand = !options.no_expand && photos_.size() >= kLeastPhotosToLearnFrom &&
                        std::ranges::any_of(channels, [](const Channel& channel) {
                          return static_cast<bool>(channel.around);
                        });
    const std::vector<double> scores = by_id(expand                ? fuse_expanded(channels)
                                             : channels.size() > 1 ? fuse(channels)
                                                                   : channels[0].scores);
    std::vector<Ranked> ranking =
        best_of(snapshot_, candidates, Scores(scores.begin(), scores.end()), options.top);
    std::erase_if(ranking, [](const Ranked& ranked) { return !std::isfinite(ranked.score); });
    return ranking;
  }

 private:
  struct FeatureCache {
    Lazy<WhitenedFeature> whitened;
    Lazy<std::unique_ptr<AppearanceDistances>> distances;
  };

  const AppearanceSet& appearances() const {
    return appearances_.get([&] { return AppearanceSet(snapshot_, derived_); });
  }

  std::vector<double> by_id(const std::vector<double>& live_values) const {
    std::vector<double> all(snapshot_.id_count());
    for (size_t i = 0; i < photos_.size(); ++i) all[photos_[i]] = live_values[i];
    return all;
  }

  /// The distance to each live photo.
  std::vector<double> distances(const PreparedQuery& query, Feature feature,
                                const SearchOptions& options) const {
    if (feature == Feature::kEmbedding)
      return embedding_distances(snapshot_, photos_, embedding_to_compare(query),
                                 {*options.metric, options.p});
    if (feature != Feature::kWords) {
      const auto make = [&] { return std::make_unique<AppearanceDistances>(appearances(), feature); };
      return feature_caches_[static_cast<size_t>(feature)].distances.get(make)->from(
          query.appearance, *options.metric, options.p);
    }
    const WordDistances& words =
        *words_.get([&] { return std::make_unique<WordDistances>(snapshot_, tf_idf(), derived_); });
    std::vector<double> least(photos_.size(), INFINITY);
    for (const QueryVariant& variant : query.variants) {
      const std::vector<double> all = words.from(variant.bag, *options.metric, options.p);
      for (size_t i = 0; i < photos_.size(); ++i) least[i] = std::min(least[i], all[photos_[i]]);
    }
    return least;
  }

  /// The distance for each ItemId. It is infinite for all but the `top` nearest and their ties.
  std::vector<double> nearest_by_emd(const PreparedQuery& query, std::span<const ItemId> candidates,
                                     size_t top) const {
    const std::vector<Palette>& all = palettes_.get([&] {
      std::vector<Palette> palettes(snapshot_.id_count());
      for (const ItemId photo : photos_) palettes[photo] = snapshot_.appearance(photo).palette;
      return palettes;
    });
    std::vector<Palette> palettes;
    palettes.reserve(candidates.size());
    for (const ItemId photo : candidates) palettes.push_back(all[photo]);
    std::vector<double> distances(all.size(), INFINITY);
    for (const NearPalette& near : nearest_palettes(query.appearance.palette, palettes, top))
      distances[candidates[near.index]] = near.distance;
    return distances;
  }

  std::vector<double> cosines(const Embedding& query) const {
    std::vector<double> values = embedding_distances(snapshot_, photos_, query, {Metric::kCosine});
    for (double& value : values) value = 1 - value;
    return values;
  }

  Channel channel(const PreparedQuery& query, Feature feature, const SearchOptions& options) const {
    Channel channel;
    if (options.metric.value_or(Metric::kAsmk) != Metric::kAsmk) {
      for (const double distance : distances(query, feature, options)) channel.scores.push_back(-distance);
    } else if (feature == Feature::kWords) {
      const Scores scores = best_variant_scores(
          query, [&](const QueryVariant& variant) { return word_scores(snapshot_, variant.terms); });
      for (const ItemId photo : photos_) channel.scores.push_back(scores[photo]);
    } else if (feature == Feature::kEmbedding) {
      channel.scores = cosines(embedding_to_compare(query));
      channel.around = [this, model = query.embedding.model](auto seeds) {
        std::vector<std::pair<Embedding, double>> weighted;
        for (const auto& [seed, weight] : seeds)
          weighted.emplace_back(snapshot_.embedding(photos_[seed], model), weight);
        return cosines(mean_embedding(weighted));
      };
    } else {
      const auto make = [&] { return WhitenedFeature(appearances(), feature); };
      const WhitenedFeature& whitened = feature_caches_[static_cast<size_t>(feature)].whitened.get(make);
      channel.scores = whitened.similarities(whitened.point_of(query.appearance));
      channel.around = [&whitened](auto seeds) {
        const Rows<float> points = whitened.points();
        std::vector<double> mean(points.length);
        for (const auto& [seed, weight] : seeds) {
          for (size_t k = 0; k < mean.size(); ++k) mean[k] += weight * points[seed][k];
        }
        return whitened.similarities(std::move(mean));
      };
    }
    return channel;
  }

  const Snapshot& snapshot_;
  Derived derived_;
  std::vector<ItemId> photos_;
  Lazy<TfIdf> tf_idf_;
  Lazy<AppearanceSet> appearances_;
  Lazy<std::unique_ptr<WordDistances>> words_;
  Lazy<std::vector<Palette>> palettes_;
  std::array<FeatureCache, kFeatureNames.size()> feature_caches_;
};

Lookalikes::Lookalikes(const Snapshot& snapshot, Derived derived)
    : state_(std::make_shared<State>(snapshot, std::move(derived))) {}

const TfIdf& Lookalikes::tf_idf() const { return state_->tf_idf(); }

std::vector<Ranked> Lookalikes::rank(const PreparedQuery& query, std::span<const ItemId> candidates,
                                     const SearchOptions& options) const {
  const std::vector<WeightedFeature> features = features_to_compare(options);
  if (candidates.empty()) return {};
  if (features.size() == 1 && options.metric.value_or(Metric::kAsmk) != Metric::kAsmk)
    return state_->nearest(query, features[0].feature, candidates, options);
  return state_->most_alike(query, features, candidates, options);
}

}  // namespace bow
