// What Highway 1.0 lacks. Included once for each target, after hwy/foreach_target.h.
#if defined(BOW_BASE_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BOW_BASE_SIMD_INL_H
#undef BOW_BASE_SIMD_INL_H
#else
#define BOW_BASE_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include <type_traits>

// BOW_UNROLL(count) stands before a loop. Plain C++ in place of vectors is left rolled up, since it would
// take minutes to compile.
#undef BOW_UNROLL
#if HWY_TARGET == HWY_EMU128
#define BOW_UNROLL(count) HWY_PRAGMA(GCC unroll 1)
#else
#define BOW_UNROLL(count) HWY_PRAGMA(GCC unroll count)
#endif

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using F32 = hn::ScalableTag<float>;
using I32 = hn::ScalableTag<int32_t>;
using I16 = hn::ScalableTag<int16_t>;
using U8 = hn::ScalableTag<uint8_t>;
using U64 = hn::ScalableTag<uint64_t>;
using Floats = hn::Vec<F32>;
using Ints = hn::Vec<I32>;
using Shorts = hn::Vec<I16>;

/// Lanes of 32 bits. Only targets of a fixed width are compiled.
constexpr size_t kLanes = hn::MaxLanes(F32());

/// The sum of each two neighbouring products.
HWY_INLINE Ints pair_products(Shorts left, Shorts right) {
  Ints odd = hn::Zero(I32());
  const Ints even = hn::ReorderWidenMulAccumulate(I32(), left, right, hn::Zero(I32()), odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

// dot_accumulate adds to each 32-bit lane the dot product of the DotLeft and DotRight numbers packed in it.
// Highway numbers its targets from the best, so this holds for Zen 4, Sapphire Rapids and later ones too.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
using DotLeft = uint8_t;
using DotRight = int8_t;
HWY_INLINE Ints dot_accumulate(Ints sum, Ints left, Ints right) {
  // Highway tests the CPU for AVX-512 VNNI, but does not let the compiler use its intrinsics.
  asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(left.raw), "v"(right.raw));
  return sum;
}
#else
using DotLeft = int16_t;
using DotRight = int16_t;
HWY_INLINE Ints dot_accumulate(Ints sum, Ints left, Ints right) {
  sum += pair_products(hn::BitCast(I16(), left), hn::BitCast(I16(), right));
#if HWY_TARGET == HWY_AVX2
  asm("" : "+x"(sum.raw));  // this spares GCC half of its copies between registers
#endif
  return sum;
}
#endif

/// Bit i is lane i of the mask.
template <class D>
HWY_INLINE uint64_t mask_bits(D d, hn::Mask<D> mask) {
  // For 16-bit lanes Highway would use PEXT, which takes Zen 1 and Zen 2 over a hundred cycles.
  if constexpr (HWY_TARGET == HWY_AVX2 && std::is_same_v<hn::TFromD<D>, int16_t>) {
    const hn::Rebind<int8_t, D> bytes;
    return mask_bits(bytes, hn::MaskFromVec(hn::DemoteTo(bytes, hn::VecFromMask(d, mask))));
  } else {
    uint64_t bits = 0;
    hn::StoreMaskBits(d, mask, reinterpret_cast<uint8_t*>(&bits));
    return bits;
  }
}

HWY_INLINE Floats splat(float value) { return hn::Set(F32(), value); }

/// The direction of (x, y) in eighths of a turn, from 0 to 8, within a quarter of a degree.
HWY_INLINE Floats direction_in_eighths(Floats x, Floats y) {
  const Floats ax = hn::Abs(x);
  const Floats ay = hn::Abs(y);
  const Floats t = hn::Min(ax, ay) / hn::Max(hn::Max(ax, ay), splat(1e-20F));
  Floats angle = t * hn::NegMulAdd(t, splat(0.3476F), splat(1.3476F));
  angle = hn::IfThenElse(ay > ax, splat(2) - angle, angle);
  angle = hn::IfThenElse(x < splat(0), splat(4) - angle, angle);
  return hn::IfThenElse(y < splat(0), splat(8) - angle, angle);
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
