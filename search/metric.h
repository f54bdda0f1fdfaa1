#pragma once

#include <array>
#include <string_view>

namespace bow {

enum class Metric {
  kAsmk,
  kCosine,
  kL1,
  kL2,
  kMinkowski,
  kChebyshev,
  kIntersection,
  kChi2,
  kPearson,
  kKl,
  kHamming,
  kJaccard,
  kQuadratic,
  kMahalanobis,
  kEmd,
};

constexpr std::array<std::string_view, 15> kMetricNames = {
    "asmk",    "cosine", "l1",      "l2",      "minkowski", "chebyshev",   "intersection", "chi2",
    "pearson", "kl",     "hamming", "jaccard", "quadratic", "mahalanobis", "emd"};

constexpr std::string_view name_of(Metric metric) { return kMetricNames[static_cast<size_t>(metric)]; }

/// Whether the measure is a quadratic form.
constexpr bool takes_matrix(Metric metric) {
  return metric == Metric::kQuadratic || metric == Metric::kMahalanobis;
}

/// The exponent of the Minkowski distance, unless one is given.
constexpr double kDefaultOrder = 3;

struct Measure {
  Metric metric = Metric::kL2;
  /// The order of minkowski.
  double p = kDefaultOrder;
  /// The amount that the Kullback-Leibler divergence adds to every bin.
  double smoothing = 0;
};

}  // namespace bow
