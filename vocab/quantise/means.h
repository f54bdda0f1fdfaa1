#pragma once

#include "bow/vocab/kmeans.h"

namespace bow {

/// Writes the rounded mean of some points, of which there is at least one.
void mean_of(Vectors points, std::span<const uint32_t> members, uint8_t* mean);

}  // namespace bow
