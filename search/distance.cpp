#include "bow/search/distance.h"

#include <fmt/format.h>

#include <tuple>

#include "bow/base/io/files.h"
#include "bow/base/support/wording.h"
#include "bow/extract/analyse.h"
#include "bow/extract/decode.h"
#include "bow/extract/media/file_kind.h"
#include "bow/search/index.h"
#include "bow/search/index_state.h"
#include "bow/search/lookalike/appearance_distances.h"
#include "bow/search/lookalike/embedding_distances.h"
#include "bow/search/lookalike/word_distances.h"
#include "bow/search/measures/number_file.h"
#include "bow/search/measures/palettes.h"
#include "bow/search/score/embedding_scores.h"

namespace bow {
namespace {

/// The first measure, asmk, is a score and no distance.
constexpr std::span kDistances = std::span(kMetricNames).subspan(1);

/// A file is read once, since it may be a pipe.
struct Input {
  explicit Input(const std::string& path) : name(path), bytes(read_file(path, kMaxNumberFileBytes)) {}

  /// A heading such as "P1" starts as a photo does.
  bool is_photo() const {
    return has_photo_name(name) ||
           (looks_like_photo(bytes) && !name.ends_with(".csv") && !name.ends_with(".txt"));
  }

  Named<Matrix> matrix() const { return {parse_matrix(bytes, name), name}; }
  Named<Matrix> signature() const { return {parse_signature(bytes, name), name}; }

  Appearance appearance() const {
    try {
      return analyse(std::string_view(bytes), {.features = false}).appearance;
    } catch (const PhotoError& error) {
      throw PhotoError(worded("cannot use {}: {}", name, error.cause()), error.remedy());
    }
  }

  std::string name;
  std::string bytes;
};

double photo_distance(const Input& a, const Input& b, const DistanceOptions& options,
                      std::optional<Named<Matrix>> matrix, const Models& models) {
  const Metric metric = *options.metric;
  const Feature feature = options.feature.value_or(Feature::kColour);
  require_suitable(metric, feature);
  if (metric == Metric::kEmd)
    return signature_distance({signature_of(a.appearance().palette), a.name},
                              {signature_of(b.appearance().palette), b.name});

  std::optional<Index> index;
  if (feature == Feature::kWords || feature == Feature::kEmbedding ||
      (metric == Metric::kMahalanobis && !matrix))
    index.emplace(models);
  if (!matrix && metric == Metric::kQuadratic) matrix = {bin_similarities(feature), "of bin similarities"};
  if (!matrix && metric == Metric::kMahalanobis)
    matrix = {shrunk_covariance(AppearanceSet(snapshot_of(*index)), feature),
              "of the collection's covariance"};
  const auto histogram = [&](const Input& photo) {
    if (feature == Feature::kEmbedding)
      return unit_vector(embedding_to_compare(prepared(index->query(photo.name, photo.bytes, {}))).values);
    if (feature != Feature::kWords) return histogram_of(photo.appearance(), feature, metric);
    return word_histogram(
        prepared(index->query(photo.name, photo.bytes, {.no_embedding = true})).variants[0].bag,
        state_of(*index).lookalikes().tf_idf(), metric);
  };
  const std::vector<double> first = histogram(a);
  const std::vector<double> second = histogram(b);
  if (index) snapshot_of(*index).require_intact();
  return vector_distance({first, a.name}, {second, b.name},
                         histogram_measure(metric, options.p, first.size()), matrix);
}

/// Two lone clusters are as far apart whatever they weigh, so other weights than 1 suggest histograms.
double signature_file_distance(const Named<Matrix>& a, const Named<Matrix>& b) {
  for (const auto& [signature, name] : {std::tie(a.value, a.name), std::tie(b.value, b.name)}) {
    if (a.value.rows > 1 || b.value.rows > 1 || signature.columns <= 2 || signature[0][0] == 1) continue;
    throw Error(fmt::format("the one row of {} may be a histogram, or a cluster of the weight {}", name,
                            signature[0][0]),
                "give each bin a line with its count and its position, or give a lone cluster the weight 1");
  }
  return signature_distance(a, b);
}

}  // namespace

Options options_of(DistanceOptions& options) {
  return {
      {"metric", "NAME", "Measure: " + join(kDistances),
       [&](std::string_view text) {
         options.metric = static_cast<Metric>(1 + parse_choice(option_name("metric"), text, kDistances));
       }},
      order_option(options.p),
      {"features", "NAME", "What to compare photos by: " + join(kFeatureNames) + " (default: colour)",
       [&](std::string_view text) { options.feature = parse_feature(text); }},
      text_option("matrix", "FILE", options.matrix,
                  "The covariance for mahalanobis, or the similarities of the bins for quadratic"),
  };
}

double file_distance(const std::string& a, const std::string& b, const DistanceOptions& options,
                     const Models& models) {
  if (!options.metric)
    throw UsageError("no measure is named", worded("give --metric one of {}", join(kDistances)));
  const Metric metric = *options.metric;
  std::optional<Named<Matrix>> matrix;
  if (!options.matrix.empty()) {
    require_takes_matrix(metric);
    matrix = Input(options.matrix).matrix();
  }
  const Input first(a);
  const Input second(b);
  if (first.is_photo() != second.is_photo()) {
    throw Error(
        fmt::format("{} is a photo, but {} is not", first.is_photo() ? a : b, first.is_photo() ? b : a),
        "give two photos or two files of numbers");
  }
  if (first.is_photo()) return photo_distance(first, second, options, std::move(matrix), models);
  if (options.feature)
    throw UsageError(worded("--features is for photos"), "leave it out for files of numbers");
  if (metric == Metric::kEmd) return signature_file_distance(first.signature(), second.signature());
  return vector_distance({parse_vector(first.bytes, a), a}, {parse_vector(second.bytes, b), b},
                         {.metric = metric, .p = options.p}, matrix);
}

}  // namespace bow
