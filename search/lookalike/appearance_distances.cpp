#include "bow/search/lookalike/appearance_distances.h"

#include <fmt/format.h>

#include "bow/base/parallel.h"
#include "bow/search/lookalike/whitening.h"
#include "bow/search/measures/comparison.h"

namespace bow {
namespace {

/// Photos per batch: few enough for their histograms to stay in the cache.
constexpr size_t kRun = 96;

/// How far the covariance is shrunk towards a multiple of the identity. With less, noise in rare bins would
/// dominate the distance.
constexpr double kShrinkage = 0.5;

}  // namespace

Matrix shrunk_covariance(const AppearanceSet& photos, Feature feature) {
  const size_t bins = bins_of(feature);
  Matrix sample(photos.sample.size(), bins);
  for (size_t i = 0; i < sample.rows; ++i)
    write_histogram(roots_of(*photos.sample[i], feature), Metric::kMahalanobis, sample[i]);
  centre_rows(sample);
  Matrix covariance = multiply(transposed(sample).view(), sample);
  double trace = 0;
  for (double& value : covariance.values) value /= static_cast<double>(std::max<size_t>(sample.rows, 2) - 1);
  for (size_t i = 0; i < bins; ++i) trace += covariance[i][i];
  // A single photo, or copies of one, has no variance to estimate.
  const double variance = trace > 1e-20 ? trace / static_cast<double>(bins) : 1;
  for (double& value : covariance.values) value *= 1 - kShrinkage;
  for (size_t i = 0; i < bins; ++i) covariance[i][i] += kShrinkage * variance;
  return covariance;
}

template <class T, class Work>
std::vector<double> AppearanceDistances::map_runs(Metric metric, const Work& work) const {
  const size_t bins = bins_of(feature_);
  std::vector<double> results(appearances_.size());
  parallel_runs(results.size(), kRun, [&](size_t begin, size_t end) {
    std::vector<T> histograms((end - begin) * bins);
    for (size_t i = begin; i < end; ++i)
      write_histogram(roots_of(*appearances_.appearances[i], feature_), metric,
                      std::span(histograms).subspan((i - begin) * bins));
    std::ranges::copy(work(begin, Rows<T>{histograms, bins}), &results[begin]);
  });
  return results;
}

const AppearanceDistances::Form& AppearanceDistances::form(Metric metric) const {
  const bool quadratic = metric == Metric::kQuadratic;
  return (quadratic ? quadratic_ : mahalanobis_).get([&] {
    const std::string name = fmt::format("{}-{}", name_of(feature_), name_of(metric));
    Matrix matrix(bins_of(feature_), bins_of(feature_));
    matrix.values = appearances_.derived.get<double>(name + "-form", matrix.values.size(), [&](auto values) {
      const Matrix made = quadratic ? bin_similarities(feature_)
                                    : inverse_covariance(shrunk_covariance(appearances_, feature_));
      std::ranges::copy(made.values, values.begin());
    });
    Form made{QuadraticForm(matrix), {}};
    made.squares = appearances_.derived.get<double>(name, appearances_.size(), [&](auto squares) {
      const auto of_run = [&](size_t, Rows<double> rows) { return made.form.squares(rows); };
      std::ranges::copy(map_runs<double>(metric, of_run), squares.begin());
    });
    return made;
  });
}

std::vector<double> AppearanceDistances::from(const Appearance& query, Metric metric, double p) const {
  std::vector<double> distances;
  const std::vector<double> histogram = histogram_of(query, feature_, metric);
  if (takes_matrix(metric)) {
    const Form& prepared = form(metric);
    const QuadraticForm::Query bound(prepared.form, histogram);
    distances = map_runs<double>(metric, [&](size_t first, Rows<double> rows) {
      return bound.distances(rows, std::span(prepared.squares).subspan(first));
    });
  } else {
    const Comparison comparison(histogram_measure(metric, p, histogram.size()), histogram);
    distances = map_runs<float>(metric, [&](size_t, Rows<float> rows) { return comparison.distances(rows); });
  }
  // Rounding can leave a tiny distance between equal histograms. Make it exactly zero.
  for (size_t i = 0; i < distances.size(); ++i) {
    if (distances[i] < 1e-4 &&
        std::ranges::equal(roots_of(query, feature_), roots_of(*appearances_.appearances[i], feature_)))
      distances[i] = 0;
  }
  return distances;
}

}  // namespace bow
