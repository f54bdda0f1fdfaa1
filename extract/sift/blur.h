#pragma once

#include "bow/extract/sift/scale_space.h"

namespace bow::sift {

/// The rows that are blurred together, so that the vertical pass can reuse its loads.
constexpr int kBlurRows = 4;

/// The kernel radius, three sigmas, of the blur that makes each layer from the one before.
constexpr std::array<int, kLayers> kBlurRadius = {4, 4, 5, 6, 8, 10};

/// Row `y` of `grey` enlarged bilinearly to twice its size.
void double_row(const Image& grey, int y, const Plane& scratch, const Plane& target);

/// Writes kBlurRows rows of `target` from row `y` on, by taking every second pixel and row of `source`.
void halve_rows(const Plane& source, int y, const Plane& target);

/// Writes kBlurRows rows of layer `layer` from row `y` on, by blurring `source`.
void blur_rows(const Plane& source, int layer, int y, const Plane& scratch, const Plane& target);

}  // namespace bow::sift
