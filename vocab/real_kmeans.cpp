#include <cmath>
#include <limits>
#include <numeric>

#include "bow/base/parallel.h"
#include "bow/base/support/buckets.h"
#include "bow/vocab/kmeans.h"

namespace bow {
namespace {

constexpr size_t kPointsPerRun = 4096;

template <class T>
struct Grid {
  std::vector<T> origin;
  double step = 1;
};

template <class T>
Grid<T> grid_of(Rows<T> points) {
  if constexpr (std::is_integral_v<T>) {
    return {std::vector<T>(points.length)};
  } else {
    std::vector<T> least(points[0].begin(), points[0].end());
    std::vector<T> most = least;
    std::vector<T> zeros(points.length);  // they stay zero unless a value is infinite or NaN
    for (size_t row = 0; row < points.size(); ++row) {
      const T* point = points[row].data();
      for (size_t i = 0; i < points.length; ++i) {
        least[i] = std::min(least[i], point[i]);
        most[i] = std::max(most[i], point[i]);
        zeros[i] += 0 * point[i];
      }
    }
    double range = 0;
    for (size_t i = 0; i < points.length; ++i) {
      if (!std::isfinite(most[i] - least[i] + zeros[i]))
        throw UsageError("k-means takes finite numbers", "remove the points with NaN or infinity");
      range = std::max<double>(range, most[i] - least[i]);
    }
    return {std::move(least), std::max<double>(range / 255, std::numeric_limits<T>::min())};
  }
}

template <class T>
std::vector<uint8_t> on_grid(Rows<T> points, const Grid<T>& grid, size_t padded) {
  using Real = std::common_type_t<T, float>;
  std::vector<uint8_t> bytes(points.size() * padded);
  parallel_runs(points.size(), kPointsPerRun, [&](size_t begin, size_t end) {
    // Copies, since a store of a byte could alias anything else and would stop the loop being vectorised.
    const auto scale = static_cast<Real>(1 / grid.step);
    const T* origin = grid.origin.data();
    const size_t length = points.length;
    for (size_t row = begin; row < end; ++row) {
      const T* point = points[row].data();
      uint8_t* out = &bytes[row * padded];
      for (size_t i = 0; i < length; ++i)
        out[i] = static_cast<uint8_t>((point[i] - origin[i]) * scale + Real{0.5});
    }
  });
  return bytes;
}

/// Moves `centre` to the mean of the members, and returns the sum of their squared distances from it.
template <class T>
double move_to_mean(Rows<T> points, std::span<const uint32_t> members, std::span<double> centre) {
  std::vector<double> sums(points.length);
  std::vector<double> squares(points.length);
  for (const uint32_t member : members) {
    const T* point = points[member].data();
    for (size_t i = 0; i < points.length; ++i) {
      const double gap = point[i] - centre[i];
      sums[i] += gap;
      squares[i] += gap * gap;
    }
  }
  double total = 0;
  for (size_t i = 0; i < points.length; ++i) {
    const double shift = sums[i] / static_cast<double>(std::max<size_t>(1, members.size()));
    centre[i] += shift;
    total += std::max(0.0, squares[i] - shift * sums[i]);
  }
  return total;
}

template <class T>
Clusters cluster_on_grid(Rows<T> points, KMeansOptions options, const Monitor& monitor) {
  const size_t length = points.length;
  if (length == 0 || points.size() == 0) throw UsageError("k-means needs at least one point with one number");
  const size_t padded = (length + 3) / 4 * 4;
  const Grid<T> grid = grid_of(points);
  const std::vector<uint8_t> bytes = on_grid(points, grid, padded);
  // The last iteration is done below, on the original points.
  if (options.iterations > 0) --options.iterations;
  const Clustering clustering = kmeans({bytes, padded}, options, monitor);

  Clusters clusters{std::vector<double>(options.k * length), assign({bytes, padded}, clustering)};
  const Buckets members(points.size(), options.k, [&](size_t i) { return clusters.labels[i]; });
  std::vector<double> squares(options.k);
  parallel_for(options.k, [&](size_t id) {
    const std::span centre(&clusters.centroids[id * length], length);
    for (size_t i = 0; i < length; ++i)
      centre[i] = grid.origin[i] + grid.step * clustering.centroids[id * padded + i];
    squares[id] = move_to_mean(points, members[id], centre);
  });
  clusters.distortion =
      std::accumulate(squares.begin(), squares.end(), 0.0) / static_cast<double>(points.size());
  if (!std::is_integral_v<T>) clusters.rounding = static_cast<double>(length) * grid.step * grid.step / 12;
  return clusters;
}

}  // namespace

Clusters real_kmeans(Rows<uint8_t> points, const KMeansOptions& options, const Monitor& monitor) {
  return cluster_on_grid(points, options, monitor);
}

Clusters real_kmeans(Rows<float> points, const KMeansOptions& options, const Monitor& monitor) {
  return cluster_on_grid(points, options, monitor);
}

Clusters real_kmeans(Rows<double> points, const KMeansOptions& options, const Monitor& monitor) {
  return cluster_on_grid(points, options, monitor);
}

}  // namespace bow
