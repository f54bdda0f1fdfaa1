#pragma once

// The four parts of an Appearance. The histograms are plain counts.

#include <vector>

#include "bow/extract/appearance.h"

namespace bow::appearance {

std::vector<float> colour_histogram(const Image& rgb);

decltype(Appearance::palette) dominant_colours(const Image& rgb);

/// Appends the histograms of one scale. The width of `grey` is a multiple of 4.
void append_patterns(const Image& grey, std::vector<float>& histogram);

/// `grey` is square, with a side that is a multiple of 4.
std::vector<float> edge_histogram(const Image& grey);

}  // namespace bow::appearance
