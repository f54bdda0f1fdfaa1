#pragma once

#include "bow/extract/features.h"

namespace bow {

/// The ways in which a print or a scan of film may be the wrong way round.
struct QueryTransform {
  bool mirrored = false;
  bool negative = false;

  bool operator==(const QueryTransform&) const = default;
};

constexpr std::array<QueryTransform, 4> kQueryTransforms = {
    {{false, false}, {true, false}, {false, true}, {true, true}}};

constexpr std::string_view name_of(QueryTransform transform) {
  if (transform.negative) return transform.mirrored ? "mirrored negative" : "negative";
  return transform.mirrored ? "mirrored" : "plain";
}

/// The features that the image would have in that transform. SIFT treats left and right alike, and dark and
/// light, so they follow from the image's own without a look at its pixels.
Features transformed(Features features, QueryTransform transform);

}  // namespace bow
