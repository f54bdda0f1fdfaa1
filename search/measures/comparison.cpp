#include "bow/search/measures/comparison.h"

#include <algorithm>
#include <cmath>

namespace bow {
namespace {

/// One minus the similarity `shared / whole`. An all-zero vector has no similarity to anything.
double complement(double shared, double whole) {
  return whole > 0 ? std::clamp(1 - shared / whole, 0.0, 2.0) : 1;
}

}  // namespace

Comparison::Comparison(const Measure& measure, std::vector<double> query)
    : measure_(measure), query_(std::move(query)) {
  sum_terms(measure_, query_, Rows<double>{query_, query_.size()}, {&own_, 1});
}

double Comparison::distance(const Sums& sums) const {
  const auto bins = static_cast<double>(query_.size());
  switch (measure_.metric) {
    case Metric::kL2:
      return std::sqrt(sums[0]);
    case Metric::kMinkowski:
      // The second sum, if set, is the factor by which the differences were divided to avoid overflow.
      return std::pow(sums[0], 1 / measure_.p) * (sums[1] > 0 ? sums[1] : 1);
    case Metric::kJaccard:
      return sums[1] > 0 ? sums[0] / sums[1] : 0;
    case Metric::kIntersection:
      return complement(sums[0], std::min(own_[1], sums[1]));
    case Metric::kChi2:
      return sums[0] / 2;
    case Metric::kCosine:
      return complement(sums[0], std::sqrt(own_[1]) * std::sqrt(sums[1]));
    case Metric::kPearson: {
      const auto spread = [&](const Sums& of) {
        const double squares = of[1] - of[2] * of[2] / bins;
        // For a constant vector, `squares` is only rounding error.
        return squares > 1e-12 * of[1] ? std::sqrt(squares) : 0;
      };
      return complement(sums[0] - own_[2] * sums[2] / bins, spread(own_) * spread(sums));
    }
    case Metric::kKl: {
      // The terms were computed before normalisation, so correct for both totals here.
      const double added = bins * measure_.smoothing;
      return std::max(0.0, sums[0] / (own_[1] + added) + std::log((sums[1] + added) / (own_[1] + added)));
    }
    default:
      return sums[0];
  }
}

}  // namespace bow
