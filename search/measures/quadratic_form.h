#pragma once

#include <span>
#include <vector>

#include "bow/search/measures/matrix.h"

namespace bow {

/// Throws Error unless `covariance` is symmetric and positive definite. The message does not name the matrix.
Matrix inverse_covariance(const Matrix& covariance);

/// The distance sqrt((a - b)' M (a - b)): `quadratic` when M holds the similarities of bins, and
/// `mahalanobis` when it is an inverse covariance.
class QuadraticForm {
 public:
  /// `matrix` is square.
  explicit QuadraticForm(const Matrix& matrix);

  /// x' M x for each row x. This is the costly part, and no query changes it.
  std::vector<double> squares(Rows<double> rows) const;

  /// Computes distances from one fixed query.
  class Query {
   public:
    Query(const QuadraticForm& form, std::span<const double> query);
    /// `squares` is the result of QuadraticForm::squares for these rows.
    std::vector<double> distances(Rows<double> rows, std::span<const double> squares) const;

   private:
    Matrix image_;  ///< M times the query
    double square_;
  };

 private:
  Matrix symmetric_;
  /// An upper triangular matrix with the same quadratic form.
  Matrix triangle_;
};

}  // namespace bow
