#include "bow/search/lookalike/histograms.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "bow/base/error.h"
#include "bow/base/support/wording.h"

namespace bow {
namespace {

/// The similarity of two colour bins is 1 - d / d_max, where d is their distance in the HSV cone (Hafner and
/// others, 1995).
Matrix colour_similarities() {
  std::vector<std::array<double, 3>> positions;
  for (int hue = 0; hue < kHues; ++hue) {
    for (int saturation = 0; saturation < kSaturations; ++saturation) {
      for (int value = 0; value < kValues; ++value) {
        const double angle = 2 * std::numbers::pi * (hue + 0.5) / kHues;
        const double height = (value + 0.5) / kValues;
        const double radius = height * (saturation + 0.5) / kSaturations;
        positions.push_back({radius * std::cos(angle), radius * std::sin(angle), height});
      }
    }
  }
  Matrix similarities(positions.size(), positions.size());
  for (size_t i = 0; i < positions.size(); ++i) {
    std::ranges::transform(positions, similarities[i].begin(), [&a = positions[i]](const auto& b) {
      return 1 - std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) / 2;
    });
  }
  return similarities;
}

/// The same formula for edge directions as points on a circle. Bins of different cells have no similarity.
Matrix shape_similarities() {
  const size_t bins = bins_of(Feature::kShape);
  Matrix similarities(bins, bins);
  for (size_t i = 0; i < bins; ++i) {
    const size_t cell = i - i % kDirections;
    for (size_t turn = 0; turn < kDirections; ++turn)
      similarities[i][cell + (i + turn) % kDirections] =
          1 - std::sin(std::numbers::pi * static_cast<double>(turn) / kDirections);
  }
  return similarities;
}

}  // namespace

bool suits(Metric metric, Feature feature) {
  // An embedding is a vector with signs, and no histogram.
  constexpr std::array kOfVectors = {Metric::kCosine,    Metric::kL1,        Metric::kL2,
                                     Metric::kMinkowski, Metric::kChebyshev, Metric::kPearson};
  if (feature == Feature::kEmbedding) return std::ranges::count(kOfVectors, metric) > 0;
  switch (metric) {
    case Metric::kAsmk:
      return feature == Feature::kWords;
    case Metric::kEmd:
      return feature == Feature::kColour;
    case Metric::kQuadratic:
      return feature == Feature::kColour || feature == Feature::kShape;
    case Metric::kMahalanobis:
      return feature != Feature::kWords;
    case Metric::kHamming:
    case Metric::kJaccard:
      // Nearly every photo occupies every bin of texture and shape.
      return feature == Feature::kWords || feature == Feature::kColour;
    default:
      return true;
  }
}

void require_suitable(Metric metric, Feature feature) {
  if (suits(metric, feature)) return;
  std::vector<std::string_view> metrics;
  for (size_t i = 0; i < kMetricNames.size(); ++i) {
    if (suits(static_cast<Metric>(i), feature)) metrics.push_back(kMetricNames[i]);
  }
  std::vector<std::string_view> features;
  for (size_t i = 0; i < kFeatureNames.size(); ++i) {
    if (suits(metric, static_cast<Feature>(i))) features.push_back(kFeatureNames[i]);
  }
  throw UsageError(worded("--metric {} makes no sense for {}", name_of(metric), name_of(feature)),
                   worded("use it with --features {}, or compare {} by {}", join(features), name_of(feature),
                          join(metrics)));
}

std::span<const uint8_t> roots_of(const Appearance& appearance, Feature feature) {
  if (feature == Feature::kTexture) return appearance.texture;
  if (feature == Feature::kShape) return appearance.shape;
  return appearance.colour;
}

std::vector<double> histogram_of(const Appearance& appearance, Feature feature, Metric metric) {
  std::vector<double> histogram(bins_of(feature));
  write_histogram<double>(roots_of(appearance, feature), metric, histogram);
  return histogram;
}

Matrix bin_similarities(Feature feature) {
  return feature == Feature::kColour ? colour_similarities() : shape_similarities();
}

}  // namespace bow
