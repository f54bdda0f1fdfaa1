#include "bow/search/measures/matrix.h"

#include <algorithm>
#include <array>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/search/measures/matrix.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<double> kTag;
using Doubles = hn::Vec<decltype(kTag)>;
constexpr size_t kWidth = hn::MaxLanes(kTag);

/// A tile of the product, kTileRows by two vectors, stays in registers.
constexpr size_t kTileRows = 6;
constexpr size_t kTileColumns = 2 * kWidth;
using Tile = std::array<std::array<double, kTileColumns>, kTileRows>;

HWY_INLINE void multiply_tile(Rows<double> left, size_t first, const double* panel, size_t depth,
                              Tile& tile) {
  std::array<const double*, kTileRows> rows;
  Doubles sums[kTileRows][2];
  for (size_t i = 0; i < kTileRows; ++i) {
    rows[i] = left[std::min(first + i, left.size() - 1)].data();
    sums[i][0] = sums[i][1] = hn::Zero(kTag);
  }
  for (size_t k = 0; k < depth; ++k, panel += kTileColumns) {
    const Doubles low = hn::LoadU(kTag, panel);
    const Doubles high = hn::LoadU(kTag, panel + kWidth);
    for (size_t i = 0; i < kTileRows; ++i) {
      const Doubles factor = hn::Set(kTag, rows[i][k]);
      sums[i][0] = hn::MulAdd(factor, low, sums[i][0]);
      sums[i][1] = hn::MulAdd(factor, high, sums[i][1]);
    }
  }
  for (size_t i = 0; i < kTileRows; ++i) {
    hn::StoreU(sums[i][0], kTag, tile[i].data());
    hn::StoreU(sums[i][1], kTag, tile[i].data() + kWidth);
  }
}

void multiply_kernel(Rows<double> left, const Matrix& right, double* product) {
  std::vector<double> panel(right.rows * kTileColumns);
  Tile tile;
  // From the right, so that for a triangular matrix the first pass reads whole rows of `left` in order.
  for (size_t tiles = (right.columns + kTileColumns - 1) / kTileColumns; tiles-- > 0;) {
    const size_t column = tiles * kTileColumns;
    const size_t columns = std::min(kTileColumns, right.columns - column);
    const auto copy = [&](const double* from, double* to) HWY_ATTR {
      if (columns < kTileColumns) return void(std::copy_n(from, columns, to));
      for (const size_t at : {size_t{0}, kWidth}) hn::StoreU(hn::LoadU(kTag, from + at), kTag, to + at);
    };
    // Leaving out the last rows where they are zero halves the work for a triangular matrix.
    const auto is_zero = [&](size_t k) {
      return std::ranges::all_of(right[k].subspan(column, columns), std::logical_not());
    };
    size_t depth = right.rows;
    while (depth > 0 && is_zero(depth - 1)) --depth;
    for (size_t k = 0; k < depth; ++k) copy(&right[k][column], &panel[k * kTileColumns]);
    for (size_t row = 0; row < left.size(); row += kTileRows) {
      multiply_tile(left, row, panel.data(), depth, tile);
      for (size_t i = 0; i < std::min(kTileRows, left.size() - row); ++i)
        copy(tile[i].data(), product + (row + i) * right.columns + column);
    }
  }
}

}  // namespace
}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(multiply_kernel);

Matrix multiply(Rows<double> left, const Matrix& right) {
  Matrix product(left.size(), right.columns);
  HWY_DYNAMIC_DISPATCH(multiply_kernel)(left, right, product.values.data());
  return product;
}

Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix.columns, matrix.rows);
  for (size_t i = 0; i < matrix.rows; ++i) {
    for (size_t j = 0; j < matrix.columns; ++j) result[j][i] = matrix[i][j];
  }
  return result;
}

}  // namespace bow
#endif
