#pragma once

#include "bow/extract/features.h"

namespace bow {

/// The ways in which a print or a scan of film may be the wrong way round.
struct Guise {
  bool mirrored = false;
  bool negative = false;

  bool operator==(const Guise&) const = default;
};

constexpr std::array<Guise, 4> kGuises = {{{false, false}, {true, false}, {false, true}, {true, true}}};

constexpr std::string_view name_of(Guise guise) {
  if (guise.negative) return guise.mirrored ? "mirrored negative" : "negative";
  return guise.mirrored ? "mirrored" : "plain";
}

/// The features that the image would have in that guise. SIFT treats left and right alike, and dark and
/// light, so they follow from the image's own without a look at its pixels.
Features disguised(Features features, Guise guise);

}  // namespace bow
