// Gradients around keypoints. Included once for each target, after hwy/foreach_target.h.
#if defined(BOW_SIFT_PATCHES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BOW_SIFT_PATCHES_INL_H
#undef BOW_SIFT_PATCHES_INL_H
#else
#define BOW_SIFT_PATCHES_INL_H
#endif

#include <cmath>

#include "bow/base/support/simd-inl.h"
#include "bow/extract/sift/scale_space.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

/// The neighbourhoods of kLanes keypoints, one in each SIMD lane. Each is sampled on the same grid in its
/// keypoint's own frame, so all lanes use the same weights and no sum crosses lanes.
class Patches {
 public:
  /// Takes the keypoints that `chosen` names. Lanes past its end repeat the last one.
  Patches(const sift::ScaleSpace& space, std::span<const Keypoint> keypoints,
          std::span<const uint32_t> chosen, float blur) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const Keypoint& point = keypoints[chosen[std::min(lane, chosen.size() - 1)]];
      const auto [octave, plane] = space.level_of(blur * point.scale);
      x_[lane] = octave.to_index(point.x);
      y_[lane] = octave.to_index(point.y);
      cos_[lane] = std::cos(point.angle) * point.scale / octave.pixel_size;
      sin_[lane] = std::sin(point.angle) * point.scale / octave.pixel_size;
      last_x_[lane] = static_cast<float>(plane.width - 2);
      last_y_[lane] = static_cast<float>(plane.height - 2);
      pixels_[lane] = plane.pixels;
      stride_[lane] = plane.stride;
    }
  }

  struct Gradient {
    HWY_INLINE Gradient() {}  // an implicit one would lack the target's attributes

    Floats magnitude;  ///< zero outside the image
    Floats direction;  ///< in eighths of a turn from the keypoint's angle, in the opposite sense
  };

  /// In sigmas along each keypoint's direction, and across it.
  struct Offset {
    float u;
    float v;
  };

  static constexpr size_t kMostOffsets = 20;

  /// The gradient at the centre of the 2 x 2 block of pixels nearest to each offset.
  HWY_INLINE void sample(std::span<const Offset> offsets, Gradient* gradients) const {
    const Floats cos = hn::Load(F32(), cos_);
    const Floats sin = hn::Load(F32(), sin_);
    HWY_ALIGN int32_t indices[kMostOffsets][kLanes];
    for (size_t i = 0; i < offsets.size(); ++i) {
      const Floats u = splat(offsets[i].u);
      const Floats v = splat(offsets[i].v);
      const Floats x = hn::Floor(hn::MulAdd(cos, u, hn::NegMulAdd(sin, v, hn::Load(F32(), x_))));
      const Floats y = hn::Floor(hn::MulAdd(sin, u, hn::MulAdd(cos, v, hn::Load(F32(), y_))));
      const Floats column = hn::Min(hn::Max(x, splat(0)), hn::Load(F32(), last_x_));
      const Floats row = hn::Min(hn::Max(y, splat(0)), hn::Load(F32(), last_y_));
      hn::Store(hn::NearestInt(row) * hn::Load(I32(), stride_) + hn::NearestInt(column), I32(), indices[i]);
      gradients[i].magnitude = hn::IfThenElseZero(hn::And(x == column, y == row), splat(1));
    }
    // Plain loads of two pixels each. Gather instructions are slower than these on most CPUs.
    HWY_ALIGN int32_t pairs[kMostOffsets][2][kLanes];
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const int16_t* upper = pixels_[lane];
      const int16_t* lower = upper + stride_[lane];
      BOW_UNROLL(6)
      for (size_t i = 0; i < offsets.size(); ++i) {
        const int32_t index = indices[i][lane];
        hwy::CopyBytes<4>(upper + index, &pairs[i][0][lane]);
        hwy::CopyBytes<4>(lower + index, &pairs[i][1][lane]);
      }
    }
    for (size_t i = 0; i < offsets.size(); ++i) {
      const Ints upper = hn::Load(I32(), pairs[i][0]);
      const Ints lower = hn::Load(I32(), pairs[i][1]);
      const Ints falling = hn::ShiftRight<16>(lower) - hn::ShiftRight<16>(hn::ShiftLeft<16>(upper));
      const Ints rising = hn::ShiftRight<16>(upper) - hn::ShiftRight<16>(hn::ShiftLeft<16>(lower));
      const Floats dx = hn::ConvertTo(F32(), falling + rising);
      const Floats dy = hn::ConvertTo(F32(), falling - rising);
      gradients[i].magnitude *= hn::Sqrt(hn::MulAdd(dx, dx, dy * dy));
      gradients[i].direction =
          direction_in_eighths(hn::MulAdd(dx, cos, dy * sin), hn::NegMulAdd(dy, cos, dx * sin));
    }
  }

 private:
  HWY_ALIGN float x_[kLanes];
  HWY_ALIGN float y_[kLanes];
  HWY_ALIGN float cos_[kLanes];
  HWY_ALIGN float sin_[kLanes];
  HWY_ALIGN float last_x_[kLanes];
  HWY_ALIGN float last_y_[kLanes];

  HWY_ALIGN int32_t stride_[kLanes];
  const int16_t* pixels_[kLanes];
};

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
