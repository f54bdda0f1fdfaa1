#pragma once

// The distance between two vectors or two cluster signatures. They come from a user, so they are checked
// first.

#include <optional>
#include <string>
#include <vector>

#include "bow/base/api.h"
#include "bow/search/measures/matrix.h"
#include "bow/search/metric.h"

namespace bow {

/// A value, and its name in error messages.
template <class T>
struct Named {
  T value;
  std::string name;
};

/// Throws UsageError unless the measure is a quadratic form.
BOW_API void require_takes_matrix(Metric metric);

/// `matrix` is the covariance for mahalanobis and the bin similarities for quadratic.
BOW_API double vector_distance(Named<std::vector<double>> a, Named<std::vector<double>> b,
                               const Measure& measure, const std::optional<Named<Matrix>>& matrix = {});

/// The Earth Mover's Distance. Each row is a cluster's weight, then its coordinates.
BOW_API double signature_distance(const Named<Matrix>& a, const Named<Matrix>& b);

}  // namespace bow
