#pragma once

#include "bow/extract/features.h"

namespace bow {

/// How a query is flipped before it is compared, since a print or a scan of film may be mirrored or a
/// negative.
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

/// The features of the transformed image. They are a permutation of the image's own, so no pixel is read
/// again.
Features transformed(Features features, QueryTransform transform);

}  // namespace bow
