#include "bow/search/measures/pair.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bow/base/error.h"
#include "bow/base/support/wording.h"
#include "bow/base/text.h"
#include "bow/search/measures/comparison.h"
#include "bow/search/measures/emd.h"
#include "bow/search/measures/quadratic_form.h"

namespace bow {
namespace {

using Vector = Named<std::vector<double>>;

/// Squares and products of numbers up to this stay finite.
constexpr double kLargestNumber = 1e100;

void check_numbers(const std::vector<double>& values, const std::string& name) {
  if (values.empty()) throw Error(fmt::format("{} holds no numbers", name), "give at least one");
  for (const double value : values) {
    if (!(std::abs(value) <= kLargestNumber))
      throw Error(fmt::format("{} holds {}", name, value),
                  fmt::format("give numbers from -{} to {}", kLargestNumber, kLargestNumber));
  }
}

/// Refuses a vector on which the measure is not defined.
void check_vector(const Vector& vector, Metric metric) {
  check_numbers(vector.value, vector.name);
  const auto [least, most] = std::ranges::minmax(vector.value);
  const auto refuse_if = [&](bool wrong, std::string_view cause) {
    if (!wrong) return;
    throw Error(fmt::format("{} {}, so {} is not defined for it", vector.name, cause, name_of(metric)),
                "use a measure such as l1 or l2");
  };
  const bool divides_by_total = metric == Metric::kKl || metric == Metric::kIntersection;
  refuse_if((divides_by_total || metric == Metric::kChi2) && least < 0, "holds a negative number");
  refuse_if((divides_by_total || metric == Metric::kCosine) && least == 0 && most == 0, "holds only zeros");
  refuse_if(metric == Metric::kPearson && least == most, "is constant");
}

/// Subtracts the mean. This leaves the correlation unchanged, and avoids cancellation in its sums.
void centre(std::vector<double>& values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
}

double form_distance(std::vector<double> a, const std::vector<double>& b, Metric metric,
                     const Named<Matrix>& matrix) {
  check_numbers(matrix.value.values, matrix.name);
  if (matrix.value.rows != a.size() || matrix.value.columns != a.size()) {
    throw Error(fmt::format("{} is {} x {}, but the vectors have {}", matrix.name, matrix.value.rows,
                            matrix.value.columns, counted(a.size(), "number")),
                fmt::format("give a {} x {} matrix", a.size(), a.size()));
  }
  std::ranges::transform(a, b, a.begin(), std::minus());
  try {
    const QuadraticForm form = metric == Metric::kQuadratic ? QuadraticForm(matrix.value)
                                                            : QuadraticForm(inverse_covariance(matrix.value));
    const double square = form.squares({a, a.size()})[0];
    const double rounding = 1e-12 * std::ranges::max(matrix.value.values) *
                            std::inner_product(a.begin(), a.end(), a.begin(), 0.0);
    if (square < -std::abs(rounding))
      throw Error("it makes the squared distance negative", "give a positive semidefinite one");
    return std::sqrt(std::max(0.0, square));
  } catch (const Error& error) {
    throw Error(worded("cannot use the matrix {}: {}", matrix.name, error.cause()), error.remedy());
  }
}

void check_signature(const Named<Matrix>& signature) {
  const Matrix& clusters = signature.value;
  check_numbers(clusters.values, signature.name);
  if (clusters.columns < 2)
    throw Error(fmt::format("{} has no coordinates", signature.name),
                "give one cluster a line: its weight, then its coordinates");
  double total = 0;
  for (size_t i = 0; i < clusters.rows; ++i) {
    if (clusters[i][0] < 0)
      throw Error(
          fmt::format("{}: cluster {} has the negative weight {}", signature.name, i + 1, clusters[i][0]),
          "give weights of 0 or more");
    total += clusters[i][0];
  }
  if (total == 0)
    throw Error(fmt::format("{}: every weight is 0", signature.name), "give at least one cluster a weight");
}

}  // namespace

void require_takes_matrix(Metric metric) {
  if (takes_matrix(metric)) return;
  throw UsageError(worded("{} takes no --matrix", name_of(metric)),
                   "leave it out, or use quadratic or mahalanobis");
}

double vector_distance(Vector a, Vector b, const Measure& measure,
                       const std::optional<Named<Matrix>>& matrix) {
  const Metric metric = measure.metric;
  if (metric == Metric::kAsmk || metric == Metric::kEmd)
    throw UsageError(fmt::format("{} does not compare vectors", name_of(metric)),
                     "use a measure such as l1, l2 or cosine");
  if (metric == Metric::kMinkowski && !(measure.p > 0 && std::isfinite(measure.p)))
    throw UsageError(fmt::format("minkowski takes a finite p above 0, not {}", measure.p));
  if (matrix) require_takes_matrix(metric);
  if (!matrix && takes_matrix(metric)) {
    throw UsageError(worded("{} needs a --matrix with the {}", name_of(metric),
                            metric == Metric::kQuadratic ? "similarities of the bins" : "covariance"));
  }
  check_vector(a, metric);
  check_vector(b, metric);
  if (a.value.size() != b.value.size()) {
    throw Error(fmt::format("{} has {}, but {} has {}", a.name, counted(a.value.size(), "number"), b.name,
                            b.value.size()),
                "give vectors of the same length");
  }
  if (matrix) return form_distance(std::move(a.value), b.value, metric, *matrix);
  if (metric == Metric::kPearson) {
    centre(a.value);
    centre(b.value);
  }
  // Under some measures, rounding would give equal vectors a tiny distance.
  if (a.value == b.value) return 0;
  const double distance =
      Comparison(measure, std::move(a.value)).distances(Rows<double>{b.value, b.value.size()})[0];
  if (metric == Metric::kMinkowski && !std::isfinite(distance))
    throw Error(fmt::format("the distance overflows with p = {}", measure.p), worded("use a larger --p"));
  return distance;
}

double signature_distance(const Named<Matrix>& a, const Named<Matrix>& b) {
  check_signature(a);
  check_signature(b);
  if (a.value.columns != b.value.columns) {
    throw Error(fmt::format("the clusters of {} have {}, but those of {} have {}", a.name,
                            counted(a.value.columns - 1, "coordinate"), b.name, b.value.columns - 1),
                "give both as many");
  }
  return earth_movers_distance(a.value, b.value);
}

}  // namespace bow
