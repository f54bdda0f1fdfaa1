#pragma once

#include "bow/vocab/quantise/byte_matrix.h"

namespace bow {

/// As ByteMatrix::project for a single direction, on the points whose indices are in `members`. A
/// ByteMatrix would waste all but one SIMD lane on it. The points are descriptors or mapped descriptors.
std::vector<int32_t> project_on(const uint8_t* direction, Vectors points, std::span<const uint32_t> members);

}  // namespace bow
