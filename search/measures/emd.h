#pragma once

#include "bow/search/measures/matrix.h"

namespace bow {

/// The two signatures' counts of clusters, multiplied, may be this at most.
constexpr size_t kMaxClusterPairs = 1'000'000;

/// The Earth Mover's Distance (Rubner, Tomasi and Guibas, 2000): the least work that moves all of the lighter
/// signature onto the other, over the weight moved. The ground distance is Euclidean.
///
/// A signature has a row for each cluster: its weight, then its coordinates. No weight is negative, and some
/// are positive.
double earth_movers_distance(const Matrix& a, const Matrix& b);

}  // namespace bow
