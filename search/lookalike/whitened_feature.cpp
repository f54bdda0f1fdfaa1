#include "bow/search/lookalike/whitened_feature.h"

#include "bow/base/parallel.h"
#include "bow/search/lookalike/histograms.h"
#include "bow/search/measures/comparison.h"

namespace bow {

constexpr size_t kWhitenedDimensions = 48;

WhitenedFeature::WhitenedFeature(const AppearanceSet& photos, Feature feature)
    : feature_(feature), dimensions_(bins_of(feature)) {
  const std::string name(name_of(feature));
  if (photos.size() >= kLeastPhotosToLearnFrom) {
    dimensions_ = kWhitenedDimensions;
    const auto learn = [&](std::span<double> values) {
      std::ranges::copy(learn_whitening(unit_roots(photos.sample), dimensions_).values, values.begin());
    };
    const std::vector<double> learned =
        photos.derived.get<double>(name + "-whitening", bins_of(feature) * (dimensions_ + 1), learn);
    whitening_.emplace(Rows<double>{learned, dimensions_ + 1});
  }
  points_ = photos.derived.get<float>(name, photos.size() * dimensions_, [&](std::span<float> points) {
    parallel_runs(photos.size(), 96, [&](size_t begin, size_t end) {
      std::ranges::copy(embed(std::span(photos.appearances).subspan(begin, end - begin)).values,
                        &points[begin * dimensions_]);
    });
  });
}

Matrix WhitenedFeature::unit_roots(std::span<const Appearance* const> appearances) const {
  Matrix rows(appearances.size(), bins_of(feature_));
  for (size_t i = 0; i < rows.rows; ++i) {
    std::ranges::copy(roots_of(*appearances[i], feature_), rows[i].begin());
    normalise(rows[i]);
  }
  return rows;
}

Matrix WhitenedFeature::embed(std::span<const Appearance* const> appearances) const {
  return whitening_ ? whitening_->apply(unit_roots(appearances)) : unit_roots(appearances);
}

std::vector<double> WhitenedFeature::point_of(const Appearance& appearance) const {
  return embed(std::array{&appearance}).values;
}

std::vector<double> WhitenedFeature::similarities(std::vector<double> point) const {
  std::vector<double> cosines = Comparison({.metric = Metric::kCosine}, std::move(point)).distances(points());
  for (double& value : cosines) value = 1 - value;
  return cosines;
}

}  // namespace bow
