#pragma once

// One distance between two things. measures/pair.h takes vectors and signatures that are already in memory.

#include "bow/base/api.h"

#include "bow/invindex/models.h"
#include "bow/search/measures/pair.h"
#include "bow/search/options.h"

namespace bow {

struct DistanceOptions {
  std::optional<Metric> metric;    ///< it must be given
  double p = kDefaultOrder;        ///< of the Minkowski distance
  std::optional<Feature> feature;  ///< of photos; colour unless given
  std::string matrix;              ///< a file, for quadratic and mahalanobis
};

BOW_API Options options_of(DistanceOptions& options);

/// The distance between two files: photos, vectors, or for emd signatures. Photos get the distance that a
/// search by that feature and measure reports. The index in `models` is opened only for words, and for
/// mahalanobis on photos without a matrix.
BOW_API double file_distance(const std::string& a, const std::string& b, const DistanceOptions& options,
                             const Models& models = Models());

}  // namespace bow
