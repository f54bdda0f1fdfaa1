#pragma once

// A first, rough map between two photos.

#include "bow/search/duplicates/overlay.h"

namespace bow {

/// From their stored features, with no pixel read. There is none unless enough of those fit one affine map.
std::optional<Affine> place_by_features(const Index& index, ItemId first, ItemId second, bool mirrored);

/// The quarter turn or mirror image under which the two whole pictures are most alike.
Affine place_whole(const Specimen& first, const Specimen& second);

/// The map of whole pictures that is within `slack` pixels of the first of this one, if there is any.
std::optional<Affine> whole_map_near(const Affine& map, Size first, Size second, double slack);

}  // namespace bow
