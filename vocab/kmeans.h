#pragma once

#include "bow/base/api.h"
#include "bow/base/monitor.h"
#include "bow/base/rows.h"
#include "bow/extract/features.h"

namespace bow {

/// Vectors of bytes, one after another. The dimension is a multiple of four.
struct BOW_API Vectors {
  Vectors(std::span<const uint8_t> values, size_t dimension) : values(values), dimension(dimension) {}
  explicit Vectors(std::span<const Descriptor> descriptors)
      : Vectors({reinterpret_cast<const uint8_t*>(descriptors.data()), descriptors.size_bytes()},
                kDescriptorSize) {}

  size_t size() const { return values.size() / dimension; }
  const uint8_t* operator[](size_t i) const { return values.data() + i * dimension; }
  Vectors slice(size_t begin, size_t end) const {
    return {values.subspan(begin * dimension, (end - begin) * dimension), dimension};
  }
  std::vector<const uint8_t*> pointers() const;

  std::span<const uint8_t> values;
  size_t dimension;
};

/// Coarse cells over many centroids, which are sorted by cell.
struct Cells {
  std::vector<uint8_t> centres;
  std::vector<uint32_t> ends;  ///< one past the last centroid of each cell; empty if there are no cells
};

/// Vectors in the order of their cells.
struct CellLayout {
  std::vector<uint8_t> vectors;
  std::vector<uint32_t> order;  ///< where each stood before
  Cells cells;
};

/// Groups four or more vectors into cells by k-means.
CellLayout lay_out_cells(Vectors vectors, size_t iterations, uint64_t seed);

constexpr size_t kMaxWords = size_t{1} << 20;

struct KMeansOptions {
  size_t k = 0;
  size_t iterations = 10;
  uint64_t seed = 0;
};

struct Clustering {
  std::vector<uint8_t> centroids;
  Cells cells;
};

/// Lloyd's algorithm from random points, in integers: the result depends on neither threads nor CPU.
/// With more than a few thousand centroids, each point is compared only with those in its nearest coarse
/// cells.
BOW_API Clustering kmeans(Vectors points, const KMeansOptions& options, const Monitor& monitor = {});

/// The nearest centroid of each point, found on all threads.
BOW_API std::vector<uint32_t> assign(Vectors points, const Clustering& clustering);

struct Clusters {
  std::vector<double> centroids;  ///< the mean of the points of each label
  std::vector<uint32_t> labels;
  double distortion = 0;  ///< the mean squared distance of a point from its centroid
  double rounding = 0;    ///< the mean squared distance that rounding to 8 bits moved a point by
};

/// k-means for points of any dimension. The points are quantised to 8 bits with the same step on every axis,
/// which preserves their distances up to rounding. Only the final centroids are computed from the original
/// points. It makes at least one iteration.
BOW_API Clusters real_kmeans(Rows<uint8_t> points, const KMeansOptions& options, const Monitor& monitor = {});
BOW_API Clusters real_kmeans(Rows<float> points, const KMeansOptions& options, const Monitor& monitor = {});
BOW_API Clusters real_kmeans(Rows<double> points, const KMeansOptions& options, const Monitor& monitor = {});

}  // namespace bow
