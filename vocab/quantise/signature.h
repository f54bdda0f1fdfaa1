#pragma once

#include "bow/vocab/quantise/descriptor_map.h"

namespace bow {

/// The signs of a feature's residual to the centre of its word (Jegou, Douze and Schmid, 2008).
using Signature = uint64_t;

/// A residual as a query keeps it: the signs, and a magnitude from 0 to 7 for each. A stored signature that
/// differs only where the residual is near zero is then still close (Jain, Jegou and Gros, 2011).
struct Residual {
  static constexpr size_t kPlanes = 3;

  /// For a feature of which only the signature is known.
  static Residual of_signs(Signature signs) {
    return {signs, {~uint64_t{0}}, kMappedSize, 1.0F / kMappedSize};
  }

  /// The cosine with a signature, given the sum of the magnitudes at which their signs differ.
  float cosine(int distance) const { return static_cast<float>(total - 2 * distance) * unit; }

  Signature signs = 0;
  std::array<uint64_t, kPlanes> planes{};  ///< bit p of each magnitude
  int32_t total = 0;                       ///< of the magnitudes
  float unit = 0;                          ///< one over the lengths of the residual and of a signature
};

/// A mapped descriptor and the mapped centre of a word.
struct PointAndCentre {
  const uint8_t* point;
  const uint8_t* centre;
};

std::vector<Signature> signatures_of(std::span<const PointAndCentre> pairs);

/// Writes the residual of each pair, and the squared length that it had before it was rounded.
void find_residuals(std::span<const PointAndCentre> pairs, Residual* residuals, float* squared_lengths);

}  // namespace bow
