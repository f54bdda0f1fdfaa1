#pragma once

#include "bow/search/verify/tentative.h"

namespace bow {

/// One of two photos that are compared.
struct Side {
  const Layout& layout;
  Frame frame;
};

/// The number of inliers, less what chance, a pattern, a logo or a caption would explain. `share` is that
/// number over the features of whichever photo has fewer.
float evidence_of(std::span<const Tentative> inliers, float share, Side query, Side photo);

}  // namespace bow
