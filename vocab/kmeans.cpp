#include "bow/vocab/kmeans.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bow/base/parallel.h"
#include "bow/base/support/buckets.h"
#include "bow/base/support/random.h"
#include "bow/base/support/squared_distance.h"
#include "bow/vocab/quantise/centroid_index.h"
#include "bow/vocab/quantise/means.h"

namespace bow {
namespace {

constexpr size_t kMostCentroidsWithoutCells = 3072;
constexpr size_t kCellIterations = 6;

std::vector<uint8_t> gather(Vectors points, std::span<const uint32_t> chosen) {
  std::vector<uint8_t> values;
  values.reserve(chosen.size() * points.dimension);
  for (const uint32_t i : chosen) values.insert(values.end(), points[i], points[i] + points.dimension);
  return values;
}

/// Groups the centroids into cells, sorts them by cell, and renumbers `labels` to match.
void sort_into_cells(Clustering& clustering, size_t dimension, uint64_t seed, std::vector<uint32_t>& labels) {
  const Vectors centroids(clustering.centroids, dimension);
  if (centroids.size() <= kMostCentroidsWithoutCells) return;
  CellLayout layout = lay_out_cells(centroids, kCellIterations, seed);
  clustering = {std::move(layout.vectors), std::move(layout.cells)};
  std::vector<uint32_t> renumbered(layout.order.size());
  for (uint32_t i = 0; i < renumbered.size(); ++i) renumbered[layout.order[i]] = i;
  for (uint32_t& label : labels) label = renumbered[label];
}

void reassign(Vectors points, const Clustering& clustering, std::vector<uint32_t>& labels) {
  const Vectors centroids(clustering.centroids, points.dimension);
  const CentroidIndex index(centroids, clustering.cells);
  const bool approximate = !clustering.cells.ends.empty();
  const bool may_stay = approximate && !labels.empty();
  labels.resize(points.size());
  parallel_runs(points.size(), approximate ? 12288 : 1536, [&](size_t begin, size_t end) {
    const std::vector<Neighbour> found = index.nearest(points.slice(begin, end), 1);
    for (size_t i = begin; i < end; ++i) {
      const auto distance = [&](uint32_t id) {
        return squared_distance(points[i], centroids[id], points.dimension);
      };
      // The approximate search can miss the point's current centroid, so move the point only to a nearer one.
      const uint32_t id = found[i - begin].id;
      if (!may_stay || (id != labels[i] && distance(id) < distance(labels[i]))) labels[i] = id;
    }
  });
}

void move_centroids(Vectors points, std::span<const uint32_t> labels, Random& random,
                    std::vector<uint8_t>& centroids) {
  const size_t k = centroids.size() / points.dimension;
  const Buckets clusters(labels.size(), k, [&](size_t i) { return labels[i]; });
  const auto centroid = [&](size_t id) { return &centroids[id * points.dimension]; };
  parallel_runs(k, 16, [&](size_t begin, size_t end) {
    for (size_t id = begin; id < end; ++id) {
      if (!clusters[id].empty()) mean_of(points, clusters[id], centroid(id));
    }
  });
  // Reseed each empty cluster at whichever of a few random points is farthest from its own centroid.
  for (size_t id = 0; id < k; ++id) {
    if (!clusters[id].empty()) continue;
    std::pair<uint32_t, size_t> worst;
    for (int attempt = 0; attempt < 8; ++attempt) {
      const size_t i = random() % points.size();
      worst = std::max(worst, {squared_distance(points[i], centroid(labels[i]), points.dimension), i});
    }
    std::copy_n(points[worst.second], points.dimension, centroid(id));
  }
}

}  // namespace

CellLayout lay_out_cells(Vectors vectors, size_t iterations, uint64_t seed) {
  // This number of cells balances the cost of choosing cells against that of searching them.
  const auto count = static_cast<size_t>(2 * std::sqrt(vectors.size()));
  const Clustering coarse = kmeans(vectors, {count, iterations, seed});
  const std::vector<uint32_t> cell_of = assign(vectors, coarse);
  const Buckets cells(cell_of.size(), count, [&](size_t i) { return cell_of[i]; });

  CellLayout layout{gather(vectors, cells.members), cells.members, {}};
  std::vector<uint32_t> used;
  for (uint32_t cell = 0; cell < count; ++cell) {
    if (cells[cell].empty()) continue;
    used.push_back(cell);
    layout.cells.ends.push_back(cells.starts[cell + 1]);
  }
  layout.cells.centres = gather({coarse.centroids, vectors.dimension}, used);
  return layout;
}

std::vector<uint32_t> assign(Vectors points, const Clustering& clustering) {
  std::vector<uint32_t> labels;
  reassign(points, clustering, labels);
  return labels;
}

Clustering kmeans(Vectors points, const KMeansOptions& options, const Monitor& monitor) {
  if (points.dimension == 0 || points.dimension % 4 != 0 || points.dimension > kMaxDimension) {
    throw UsageError(fmt::format("k-means takes vectors of 4, 8, ... {} numbers, not {}", kMaxDimension,
                                 points.dimension));
  }
  if (options.k == 0 || options.k > std::min(points.size(), kMaxWords)) {
    throw UsageError(
        fmt::format("k must be from 1 to {} here, not {}", std::min(points.size(), kMaxWords), options.k));
  }
  Random random(options.seed);
  Clustering clustering{gather(points, draw(options.k, points.size(), random)), {}};
  std::vector<uint32_t> labels;
  sort_into_cells(clustering, points.dimension, random(), labels);
  for (size_t iteration = 0; iteration < options.iterations; ++iteration) {
    monitor.throw_if_cancelled();
    reassign(points, clustering, labels);
    move_centroids(points, labels, random, clustering.centroids);
    sort_into_cells(clustering, points.dimension, random(), labels);
    monitor.progress("Clustering", iteration + 1, options.iterations);
  }
  return clustering;
}

}  // namespace bow
