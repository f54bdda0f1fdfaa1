#include "bow/vocab/quantise/centroid_index.h"

#include <algorithm>

#include "bow/base/support/buckets.h"

namespace bow {
namespace {

std::vector<Neighbour> nearest_columns(const ByteMatrix& matrix, Vectors points, size_t count) {
  std::vector<Neighbour> found(points.size() * count);
  std::vector<Neighbour*> lists(points.size());
  for (size_t i = 0; i < lists.size(); ++i) lists[i] = &found[i * count];
  matrix.keep_nearest(points.pointers(), lists, count, 0);
  return found;
}

}  // namespace

CentroidIndex::CentroidIndex(Vectors centroids, const Cells& cells)
    : top_(ByteMatrix::of_centres(cells.ends.empty() ? centroids
                                                     : Vectors(cells.centres, centroids.dimension))),
      ends_(cells.ends) {
  uint32_t begin = 0;
  for (const uint32_t end : ends_) {
    cells_.push_back(ByteMatrix::of_centres(centroids.slice(begin, end)));
    begin = end;
  }
}

std::vector<Neighbour> CentroidIndex::nearest(Vectors points, size_t count, size_t probes) const {
  if (cells_.empty()) return nearest_columns(top_, points, count);

  // Cell by cell rather than point by point, so that the kernel has whole tiles to work on.
  probes = std::min(probes, cells_.size());
  const std::vector<Neighbour> probed = nearest_columns(top_, points, probes);
  const Buckets visits(probed.size(), cells_.size(), [&](size_t i) { return probed[i].id; });
  std::vector<Neighbour> found(points.size() * count);
  std::vector<const uint8_t*> cell_points;
  std::vector<Neighbour*> lists;
  for (size_t cell = 0; cell < cells_.size(); ++cell) {
    cell_points.clear();
    lists.clear();
    for (const uint32_t visit : visits[cell]) {
      const size_t point = visit / static_cast<uint32_t>(probes);
      cell_points.push_back(points[point]);
      lists.push_back(&found[point * count]);
    }
    cells_[cell].keep_nearest(cell_points, lists, count, cell == 0 ? 0 : ends_[cell - 1]);
  }
  return found;
}

}  // namespace bow
