#pragma once

#include <vector>

#include "bow/search/measures/matrix.h"

namespace bow {

/// Subtracts the mean row from each row, and returns it.
std::vector<double> centre_rows(Matrix& rows);

/// Scales to length one, unless all are zero.
void normalise(std::span<double> values);

/// Keeps the main directions in which photos differ, and nearly evens out their spread, so that what many
/// bins say together counts once (Jegou and Chum, 2012).
class Whitening {
 public:
  /// `sample` has a row for each photo.
  Whitening(Matrix sample, size_t dimensions);

  /// Rows of length one.
  Matrix apply(Matrix rows) const;

 private:
  std::vector<double> mean_;
  Matrix axes_;
};

}  // namespace bow
