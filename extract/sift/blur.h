#pragma once

#include "bow/extract/sift/scale_space.h"

namespace bow::sift {

/// Rows made at a time. They share the loads of the vertical pass.
constexpr int kBlurRows = 4;

/// Three sigmas of the blur that makes each layer from the one before.
constexpr std::array<int, kLayers> kBlurRadius = {4, 4, 5, 6, 8, 10};

/// Row `y` of `grey` enlarged bilinearly to twice its size.
void double_row(const Image& grey, int y, const Plane& scratch, const Plane& target);

/// kBlurRows rows from `y` on, of every second pixel of `source`.
void halve_rows(const Plane& source, int y, const Plane& target);

/// kBlurRows rows from `y` on, of layer `layer`.
void blur_rows(const Plane& source, int layer, int y, const Plane& scratch, const Plane& target);

}  // namespace bow::sift
