#pragma once

#include "bow/extract/appearance.h"

namespace bow {

/// The cosine of two photos' square-rooted colour histograms, which is their Bhattacharyya coefficient.
float colour_similarity(const Appearance& a, const Appearance& b);

}  // namespace bow
