#pragma once

#include "bow/base/rows.h"
#include "bow/vocab/kmeans.h"

namespace bow {

struct Clusters {
  std::vector<double> centroids;  ///< the mean of the points of each label
  std::vector<uint32_t> labels;
  double distortion = 0;  ///< the mean squared distance of a point from its centroid
  double rounding = 0;    ///< the mean squared distance that rounding to 8 bits moved a point by
};

/// k-means for uint8_t, float or double points of any length. The points are put on an 8-bit grid with one
/// step for all axes, which keeps their distances. Only the last means are taken from the points themselves.
template <class T>
Clusters real_kmeans(Rows<T> points, KMeansOptions options, const Monitor& monitor);

}  // namespace bow
