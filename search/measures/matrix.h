#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace bow {

/// A view of vectors of one length, one after the other.
template <class T>
struct Rows {
  std::span<const T> values;
  size_t length = 0;

  size_t size() const { return values.size() / length; }
  std::span<const T> operator[](size_t row) const { return values.subspan(row * length, length); }
  Rows slice(size_t begin, size_t end) const {
    return {values.subspan(begin * length, (end - begin) * length), length};
  }
};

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

/// OpenCV leaves products to whichever BLAS is installed, and Debian's default one is not vectorised.
Matrix multiply(Rows<double> left, const Matrix& right);

Matrix transposed(const Matrix& matrix);

}  // namespace bow
