#pragma once

// The first step of every bin-to-bin measure: the terms that two corresponding bins add to a few sums.
// comparison.h has the second step, which turns the sums into a distance.

#include <array>
#include <span>

#include "bow/search/measures/matrix.h"
#include "bow/search/metric.h"

namespace bow {

using Sums = std::array<double, 3>;

/// The sums over all bins, for `query` against each row.
void sum_terms(const Measure& measure, std::span<const double> query, Rows<float> rows, std::span<Sums> sums);
void sum_terms(const Measure& measure, std::span<const double> query, Rows<double> rows,
               std::span<Sums> sums);

/// The terms of one bin, for the query's value against each of `values`. Two empty bins give zeros.
void bin_terms(const Measure& measure, double query, std::span<const double> values, std::span<Sums> terms);

}  // namespace bow
