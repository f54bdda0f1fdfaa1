#include "bow/vocab/vocabulary.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "bow/base/parallel.h"
#include "bow/base/support/squared_distance.h"

namespace bow {

ExtractorSettings Vocabulary::extractor() const {
  ExtractorSettings settings = parts_.extractor;
  if (is_compact()) settings.max_features = std::min(settings.max_features, kCompactFeatures);
  return settings;
}

const Vocabulary::Lookup& Vocabulary::lookup() const {
  return lookup_.get([&] {
    Lookup lookup{parts_.is_whitened() ? DescriptorMap(parts_.whitening)
                                       : DescriptorMap(Vectors(parts_.axes, kDescriptorSize)),
                  {},
                  {}};
    if (method() == Method::kKMeans) lookup.centroids = CentroidIndex(centres(), parts_.cells);
    if (!parts_.is_whitened()) lookup.mapped_centres = lookup.map(centres());
    return lookup;
  });
}

const std::vector<float>& Vocabulary::unwhitening() const {
  return unwhitening_.get([&] {
    cv::Mat map;
    cv::Mat(parts_.whitening.directions).reshape(1, kMappedSize).convertTo(map, CV_64F, 1, -128);
    std::vector<float> inverse;
    cv::Mat((map * map.t()).inv(cv::DECOMP_CHOLESKY) * map).reshape(1, 1).convertTo(inverse, CV_32F);
    return inverse;
  });
}

Assignments Vocabulary::assign(std::span<const Descriptor> descriptors, size_t count) const {
  Assignments found{
      lookup().map(Vectors(descriptors)), std::vector<Neighbour>(descriptors.size() * count), {}};
  const Vectors points = parts_.is_whitened() ? Vectors(found.points, kMappedSize) : Vectors(descriptors);
  if (method() == Method::kKMeans) {
    // With fewer points at a time, too few would meet in each coarse cell to fill the kernel's tiles.
    constexpr size_t kPointsPerJob = 1280;
    const CentroidIndex& centroids = lookup().centroids;
    parallel_runs(points.size(), count > 1 ? kPointsPerJob : kMostFeatures, [&](size_t begin, size_t end) {
      std::ranges::copy(centroids.nearest(points.slice(begin, end), count), &found.nearest[begin * count]);
    });
    for (uint32_t i = 0; i < points.size(); ++i) {
      if (found.nearest[i * count].id < size()) found.counted.push_back({i, found.nearest[i * count].id});
    }
    return found;
  }

  for (size_t tree = 0; tree < parts_.forest.roots.size(); ++tree) {
    for (const Arrival& arrival : drop(parts_.forest, tree, points)) {
      found.counted.push_back(arrival);
      // An index of format 1 has its features under the leaves of the first tree.
      if (tree > 0 && !parts_.is_whitened()) continue;
      Neighbour leaf{static_cast<int32_t>(
                         squared_distance(points[arrival.point], centres()[arrival.word], points.dimension)),
                     arrival.word};
      for (Neighbour& other : std::span(found.nearest).subspan(arrival.point * count, count)) {
        if (leaf.cost < other.cost) std::swap(leaf, other);
      }
    }
  }
  return found;
}

std::shared_ptr<const Vocabulary> with_compactness(std::shared_ptr<const Vocabulary> vocabulary,
                                                   bool compact) {
  if (vocabulary->is_compact() == compact) return vocabulary;
  VocabularyParts parts = vocabulary->parts();
  parts.compact = compact;
  return std::make_shared<const Vocabulary>(std::move(parts));
}

}  // namespace bow
