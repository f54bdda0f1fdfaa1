#pragma once

// Each Feature as a histogram, and the measures that suit it.

#include <algorithm>
#include <span>

#include "bow/extract/appearance.h"
#include "bow/search/measures/terms.h"
#include "bow/search/options.h"

namespace bow {

bool suits(Metric metric, Feature feature);

/// Throws UsageError unless the measure suits the Feature. The message lists those that do.
void require_suitable(Metric metric, Feature feature);

/// These measures compare which bins are occupied, since two bin values are hardly ever exactly equal.
constexpr bool compares_presence(Metric metric) {
  return metric == Metric::kHamming || metric == Metric::kJaccard;
}

/// The measure for histograms that add up to one. For kl, a total mass of 0.01 is spread evenly over the
/// bins.
inline Measure histogram_measure(Metric metric, double p, size_t bins) {
  return {.metric = metric, .p = p, .smoothing = 0.01 / static_cast<double>(bins)};
}

/// The stored histogram of colour, texture or shape: the scaled square root of each bin.
std::span<const uint8_t> roots_of(const Appearance& appearance, Feature feature);

inline size_t bins_of(Feature feature) { return roots_of({}, feature).size(); }

/// The histogram that `metric` compares: shares that add up to one, or ones for the occupied bins.
template <class T>
void write_histogram(std::span<const uint8_t> roots, Metric metric, std::span<T> histogram) {
  if (compares_presence(metric)) {
    std::ranges::transform(roots, histogram.begin(), [](uint8_t root) { return static_cast<T>(root != 0); });
    return;
  }
  uint32_t total = 0;
  for (const uint8_t root : roots) total += static_cast<uint16_t>(root * root);
  const T scale = 1 / static_cast<T>(std::max(total, 1U));
  std::ranges::transform(roots, histogram.begin(),
                         [=](uint8_t root) { return static_cast<T>(root * root) * scale; });
}

std::vector<double> histogram_of(const Appearance& appearance, Feature feature, Metric metric);

/// The similarity of every two bins of colour or shape, for the `quadratic` measure.
Matrix bin_similarities(Feature feature);

}  // namespace bow
