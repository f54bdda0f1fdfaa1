#pragma once

#include "bow/extract/sift/scale_space.h"

namespace bow::sift {

/// The peaks of a keypoint's histogram of gradient directions, highest first.
struct Directions {
  struct Peak {
    float angle = 0;
    float height = 0;  ///< as a share of the highest, or zero if there is no such peak
  };
  std::array<Peak, 4> peaks;
};

std::vector<Directions> directions_of(const ScaleSpace& space, std::span<const Keypoint> keypoints);

/// The patch that a descriptor covers. Lengths are in sigmas of the keypoint, and the defaults are Lowe's.
struct PatchShape {
  float cell_width = 3;
  float window = 2;  ///< the deviation of the Gaussian that weighs the samples, in cells
  float blur = 1;    ///< of the layer that is read
};

std::vector<Descriptor> describe(const ScaleSpace& space, std::span<const Keypoint> keypoints,
                                 const PatchShape& shape = {});

}  // namespace bow::sift
