#pragma once

// EMD between the dominant colours of photos.

#include <span>
#include <vector>

#include "bow/extract/appearance.h"
#include "bow/search/measures/matrix.h"

namespace bow {

using Palette = decltype(Appearance::palette);

/// The palette as a cluster signature for earth_movers_distance.
Matrix signature_of(const Palette& palette);

struct NearPalette {
  size_t index;
  double distance;
};

/// The `top` palettes nearest to `query`, and any that tie with the last, nearest first. The result is that
/// of solving for every palette, but lower bounds spare nearly all solves.
std::vector<NearPalette> nearest_palettes(const Palette& query, std::span<const Palette> palettes,
                                          size_t top);

/// A lower bound on the EMD, usually within a few percent of it.
float dual_bound(const Palette& a, const Palette& b);

}  // namespace bow
