#pragma once

#include "bow/search/measures/matrix.h"

namespace bow {

/// The limit on the product of the sizes of two cluster signatures.
constexpr size_t kMaxClusterPairs = 1'000'000;

/// The Earth Mover's Distance (Rubner, Tomasi and Guibas, 2000): the least work that moves all of the lighter
/// cluster signature onto the other, divided by the weight moved. The ground distance is Euclidean.
///
/// A cluster signature has a row for each cluster: its weight, then its coordinates. No weight is negative,
/// and at least one is positive.
double earth_movers_distance(const Matrix& a, const Matrix& b);

}  // namespace bow
