#pragma once

#include <optional>

#include "bow/search/lookalike/appearance_set.h"
#include "bow/search/lookalike/whitening.h"
#include "bow/search/options.h"

namespace bow {

/// Whitening and query expansion need at least this many photos for reliable statistics.
constexpr size_t kLeastPhotosToLearnFrom = 100;

/// Colour, texture or shape embedded as unit vectors, whose cosine measures how similar two photos look.
class WhitenedFeature {
 public:
  WhitenedFeature(const AppearanceSet& photos, Feature feature);

  std::vector<double> point_of(const Appearance& appearance) const;
  Rows<float> points() const { return {points_, dimensions_}; }

  /// The cosine of `point` and each photo.
  std::vector<double> similarities(std::vector<double> point) const;

 private:
  Matrix unit_roots(std::span<const Appearance* const> appearances) const;
  Matrix embed(std::span<const Appearance* const> appearances) const;

  Feature feature_;
  size_t dimensions_;
  std::optional<Whitening> whitening_;
  std::vector<float> points_;
};

}  // namespace bow
