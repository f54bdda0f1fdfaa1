#pragma once

#include "bow/vocab/quantise/byte_matrix.h"

namespace bow {

/// What ByteMatrix::project gives for one direction, and for the descriptors that `members` number. A matrix
/// would spend a whole vector of columns on it.
std::vector<int32_t> project_on(const uint8_t* direction, Vectors descriptors,
                                std::span<const uint32_t> members);

}  // namespace bow
