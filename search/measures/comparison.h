#pragma once

#include <span>
#include <vector>

#include "bow/search/measures/terms.h"

namespace bow {

/// One query under a bin-to-bin measure: any but quadratic, mahalanobis and emd. docs/measures.md has the
/// formulas.
class Comparison {
 public:
  /// `query` is not empty.
  Comparison(const Measure& measure, std::vector<double> query);

  /// The distance to each row.
  template <class T>
  std::vector<double> distances(Rows<T> rows) const {
    std::vector<Sums> sums(rows.size());
    sum_terms(measure_, query_, rows, sums);
    std::vector<double> result(sums.size());
    for (size_t i = 0; i < sums.size(); ++i) result[i] = distance(sums[i]);
    return result;
  }

  /// The distance for one row's sums, which come from sum_terms or from adding up bin_terms.
  double distance(const Sums& sums) const;

 private:
  Measure measure_;
  std::vector<double> query_;
  /// The sums of the query against itself, which hold its total or its squared length.
  Sums own_{};
};

}  // namespace bow
