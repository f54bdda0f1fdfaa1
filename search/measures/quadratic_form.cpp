#include "bow/search/measures/quadratic_form.h"

#include <algorithm>
#include <cmath>

#include "bow/base/error.h"
#include "bow/search/measures/terms.h"

namespace bow {
namespace {

/// The first sum of the cosine is the dot product.
constexpr Measure kDot{.metric = Metric::kCosine};

double dot(std::span<const double> a, std::span<const double> b) {
  Sums sums;
  sum_terms(kDot, a, Rows<double>{b, b.size()}, {&sums, 1});
  return sums[0];
}

/// The inverse of the lower triangle L with L L' = `covariance`, transposed. Cholesky's method is written
/// out because OpenCV's does not tell how near to singular the matrix was.
Matrix inverse_root(const Matrix& covariance) {
  const size_t size = covariance.rows;
  Matrix root(size, size);
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      const double rest = covariance[i][j] - dot(root[i].first(j + 1), root[j].first(j + 1));
      // On the diagonal, this is the variance that the earlier bins do not explain.
      if (j == i && rest <= 1e-12 * std::abs(covariance[i][i]))
        throw Error("it is singular or not positive definite", "add a little to its diagonal");
      root[i][j] = j == i ? std::sqrt(rest) : rest / root[j][j];
    }
  }
  Matrix inverse(size, size);
  for (size_t j = 0; j < size; ++j) {
    for (size_t i = j; i < size; ++i) {
      const double known = dot(root[i].subspan(j, i - j + 1), inverse[j].subspan(j, i - j + 1));
      inverse[j][i] = ((i == j ? 1 : 0) - known) / root[i][i];
    }
  }
  return inverse;
}

}  // namespace

QuadraticForm::QuadraticForm(const Matrix& matrix)
    : symmetric_(matrix.rows, matrix.rows), triangle_(matrix.rows, matrix.rows) {
  for (size_t i = 0; i < matrix.rows; ++i) {
    for (size_t j = i; j < matrix.rows; ++j) {
      symmetric_[i][j] = symmetric_[j][i] = (matrix[i][j] + matrix[j][i]) / 2;
      triangle_[i][j] = symmetric_[i][j] * (i == j ? 1 : 2);
    }
  }
}

Matrix inverse_covariance(const Matrix& covariance) {
  for (size_t i = 0; i < covariance.rows; ++i) {
    for (size_t j = 0; j < i; ++j) {
      const double scale = std::sqrt(std::abs(covariance[i][i] * covariance[j][j]));
      if (std::abs(covariance[i][j] - covariance[j][i]) > 1e-5 * scale)
        throw Error("it is not symmetric, as a covariance must be");
    }
  }
  const Matrix root = inverse_root(covariance);
  return multiply(root.view(), transposed(root));
}

std::vector<double> QuadraticForm::squares(Rows<double> rows) const {
  const Matrix images = multiply(rows, triangle_);
  std::vector<double> result(rows.size());
  for (size_t i = 0; i < result.size(); ++i) result[i] = dot(images[i], rows[i]);
  return result;
}

QuadraticForm::Query::Query(const QuadraticForm& form, std::span<const double> query)
    : image_(multiply({query, query.size()}, form.symmetric_)), square_(dot(image_[0], query)) {}

std::vector<double> QuadraticForm::Query::distances(Rows<double> rows,
                                                    std::span<const double> squares) const {
  std::vector<Sums> sums(rows.size());
  sum_terms(kDot, image_[0], rows, sums);
  std::vector<double> result(sums.size());
  for (size_t i = 0; i < sums.size(); ++i)
    result[i] = std::sqrt(std::max(0.0, square_ - 2 * sums[i][0] + squares[i]));
  return result;
}

}  // namespace bow
