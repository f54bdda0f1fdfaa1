#pragma once

#include <span>

#include "bow/search/measures/matrix.h"

namespace bow {

/// The least cost of sending all of `supplies`, which add up to one, to sinks of the given capacities.
/// Costs are from 0 to 1, a row for each supply. It takes problems of any size.
double least_transport_cost(std::span<const double> supplies, std::span<const double> capacities,
                            const Matrix& costs);

}  // namespace bow
