#pragma once

#include <vector>

#include "bow/search/measures/matrix.h"

namespace bow {

/// Subtracts the mean row from each row, and returns that mean.
std::vector<double> centre_rows(Matrix& rows);

/// Scales to length one, unless all are zero.
void normalise(std::span<double> values);

/// Learns PCA whitening from `sample`, which has a row for each photo. The result has a row for each bin: its
/// components of the principal axes, then its mean. The axes are scaled to nearly equalise the variance, so
/// that correlated bins count once (Jegou and Chum, 2012).
Matrix learn_whitening(Matrix sample, size_t dimensions);

class Whitening {
 public:
  explicit Whitening(Rows<double> learned);

  /// Rows of length one.
  Matrix apply(Matrix rows) const;

 private:
  std::vector<double> mean_;
  Matrix axes_;
};

}  // namespace bow
