#pragma once

#include <optional>

#include "bow/search/lookalike/appearance_set.h"
#include "bow/search/lookalike/whitening.h"
#include "bow/search/options.h"

namespace bow {

/// A smaller collection says too little about what photos have in common to whiten or expand by.
constexpr size_t kLeastPhotosToLearnFrom = 100;

/// Colour, texture or shape as points of length one, whose cosine says how alike two photos look.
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
