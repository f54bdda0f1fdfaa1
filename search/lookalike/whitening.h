#pragma once

#include <vector>

#include "bow/search/measures/matrix.h"

namespace bow {

/// Subtracts the mean row from each row, and returns it.
std::vector<double> centre_rows(Matrix& rows);

/// Scales to length one, unless all are zero.
void normalise(std::span<double> values);

/// The mean of `sample`, which has a row for each photo, and the main directions in which its rows differ:
/// one row for each bin, with the directions' components and then the mean. Their lengths nearly even out the
/// spread, so that what many bins say together counts once (Jegou and Chum, 2012).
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
