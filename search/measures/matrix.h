#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "bow/base/rows.h"

namespace bow {

struct Matrix {
  Matrix() = default;
  Matrix(size_t rows, size_t columns) : rows(rows), columns(columns), values(rows * columns) {}

  std::span<double> operator[](size_t row) { return std::span(values).subspan(row * columns, columns); }
  std::span<const double> operator[](size_t row) const { return view()[row]; }
  Rows<double> view() const { return {values, columns}; }

  size_t rows = 0;
  size_t columns = 0;
  std::vector<double> values;
};

/// A SIMD matrix product. OpenCV's uses whichever BLAS is installed, and Debian's default one is not
/// vectorised.
Matrix multiply(Rows<double> left, const Matrix& right);

Matrix transposed(const Matrix& matrix);

}  // namespace bow
