// Gradients around keypoints. Included once for each target, after hwy/foreach_target.h.
#if defined(BOW_SIFT_PATCHES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BOW_SIFT_PATCHES_INL_H
#undef BOW_SIFT_PATCHES_INL_H
#else
#define BOW_SIFT_PATCHES_INL_H
#endif

#include <cmath>

#include "bow/base/simd-inl.h"
#include "bow/extract/sift/scale_space.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

/// The neighbourhoods of kLanes keypoints, one in each lane. Sampled on a grid in each keypoint's own frame,
/// they share every weight, and nothing is ever summed across lanes.
class Patches {
 public:
  /// Lanes past the end of `keypoints` repeat the last one.
  Patches(const sift::ScaleSpace& space, std::span<const Keypoint> keypoints) : memory_(space.memory()) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const Keypoint& point = keypoints[std::min(lane, keypoints.size() - 1)];
      const auto [octave, plane] = space.level_of(point.scale);
      x_[lane] = octave.to_index(point.x);
      y_[lane] = octave.to_index(point.y);
      cos_[lane] = std::cos(point.angle) * point.scale / octave.pixel_size;
      sin_[lane] = std::sin(point.angle) * point.scale / octave.pixel_size;
      last_x_[lane] = static_cast<float>(plane.width - 2);
      last_y_[lane] = static_cast<float>(plane.height - 2);
      start_[lane] = static_cast<int32_t>(plane.pixels - memory_);
      stride_[lane] = plane.stride;
    }
  }

  struct Gradient {
    Floats magnitude;  ///< zero outside the image
    Floats direction;  ///< in eighths of a turn, against the keypoint's own sense of angles
  };

  /// The gradients at `u` sigmas along each keypoint's direction and `v` across it.
  HWY_INLINE Gradient at(float u, float v) const {
    const Floats cos = hn::Load(F32(), cos_);
    const Floats sin = hn::Load(F32(), sin_);
    const Floats x = hn::Floor(hn::MulAdd(cos, splat(u), hn::NegMulAdd(sin, splat(v), hn::Load(F32(), x_))));
    const Floats y = hn::Floor(hn::MulAdd(sin, splat(u), hn::MulAdd(cos, splat(v), hn::Load(F32(), y_))));
    const Floats column = hn::Min(hn::Max(x, splat(0)), hn::Load(F32(), last_x_));
    const Floats row = hn::Min(hn::Max(y, splat(0)), hn::Load(F32(), last_y_));
    const Ints stride = hn::Load(I32(), stride_);
    const Ints index = hn::Load(I32(), start_) + hn::NearestInt(row) * stride + hn::NearestInt(column);
    // One gather fetches two neighbouring pixels, so two give the gradient amid a block of four.
    const auto* pairs = reinterpret_cast<const int32_t*>(memory_);
    const Ints upper = hn::GatherOffset(I32(), pairs, index + index);
    const Ints lower = hn::GatherOffset(I32(), pairs, hn::ShiftLeft<1>(index + stride));
    const Ints falling = hn::ShiftRight<16>(lower) - hn::ShiftRight<16>(hn::ShiftLeft<16>(upper));
    const Ints rising = hn::ShiftRight<16>(upper) - hn::ShiftRight<16>(hn::ShiftLeft<16>(lower));
    const Floats dx = hn::ConvertTo(F32(), falling + rising);
    const Floats dy = hn::ConvertTo(F32(), falling - rising);
    return {hn::IfThenElseZero(hn::And(x == column, y == row), hn::Sqrt(hn::MulAdd(dx, dx, dy * dy))),
            direction_in_eighths(hn::MulAdd(dx, cos, dy * sin), hn::NegMulAdd(dy, cos, dx * sin))};
  }

 private:
  HWY_ALIGN float x_[kLanes];
  HWY_ALIGN float y_[kLanes];
  HWY_ALIGN float cos_[kLanes];
  HWY_ALIGN float sin_[kLanes];
  HWY_ALIGN float last_x_[kLanes];
  HWY_ALIGN float last_y_[kLanes];
  HWY_ALIGN int32_t start_[kLanes];
  HWY_ALIGN int32_t stride_[kLanes];
  const int16_t* memory_;
};

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
