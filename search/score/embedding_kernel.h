#pragma once

#include <cstdint>
#include <span>

namespace bow {

/// For each row, its dot product with `query` over its own length, or NaN if it is all zeros. A row is as
/// long as `query`, which is a multiple of kEmbeddingStep.
void project_on_rows(std::span<const int16_t> query, std::span<const int8_t> rows, float* out);

}  // namespace bow
