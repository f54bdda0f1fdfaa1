#pragma once

#include "bow/base/support/lazy.h"
#include "bow/search/lookalike/appearance_set.h"
#include "bow/search/lookalike/histograms.h"
#include "bow/search/measures/quadratic_form.h"

namespace bow {

/// The covariance of the sample's histograms, shrunk towards a multiple of the identity so that it always
/// has an inverse.
Matrix shrunk_covariance(const AppearanceSet& photos, Feature feature);

/// Distances from a query to every photo, on the histogram of colour, texture or shape.
class AppearanceDistances {
 public:
  AppearanceDistances(const AppearanceSet& photos, Feature feature)
      : appearances_(photos), feature_(feature) {}

  /// `metric` is any measure but asmk and emd.
  std::vector<double> from(const Appearance& query, Metric metric, double p) const;

 private:
  struct Form {
    QuadraticForm form;
    std::vector<double> squares;
  };

  const Form& form(Metric metric) const;
  /// Calls `work(first, histograms)` for each batch of photos, and concatenates the results.
  template <class T, class Work>
  std::vector<double> map_runs(Metric metric, const Work& work) const;

  const AppearanceSet& appearances_;
  Feature feature_;
  Lazy<Form> quadratic_;
  Lazy<Form> mahalanobis_;
};

}  // namespace bow
