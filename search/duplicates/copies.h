#pragma once

// Whether two whole pictures differ only as resizing and compression make them, and which has more detail.

#include "bow/search/duplicates/overlay.h"

namespace bow {

/// Whether the colours agree everywhere that the pictures overlap, seen from afar.
bool colours_agree(const Specimen& first, const Specimen& second, const Affine& map);

/// Whether nothing in the overlay differs by more than compression explains, and something shows that it is
/// one exposure. `has_structure` says that the pictures are no plain surface.
bool pixels_agree(Overlay overlay, bool has_structure);

/// Whether its colours vary over the picture by more than noise would.
bool has_structure(const Specimen& specimen);

/// Of two copies: positive if the first has more real detail, negative if the second has, and zero if
/// neither.
/// `size_ratio` is that of their bytes, if both are of one lossy format.
int compare_detail(const GreyPicture& first, const GreyPicture& second, const Affine& map,
                   std::optional<double> size_ratio);

}  // namespace bow
