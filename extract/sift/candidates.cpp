#include <bit>

#include "bow/extract/sift/extrema.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/extract/sift/candidates.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {
namespace {

using sift::kBorder;
using sift::Plane;

constexpr int kStep = 2 * kLanes;
constexpr int kDifferences = sift::kLayers - 1;

int16_t* difference_row(const Plane& differences, int layer, int y) {
  return differences.row(4 * layer + y % 4);
}

void subtract_layers(const sift::Octave& octave, const Plane& differences, int y) {
  const I16 d;
  const int16_t* in[sift::kLayers];
  int16_t* out[kDifferences];
  for (int layer = 0; layer < sift::kLayers; ++layer) in[layer] = octave.layers[layer].row(y);
  for (int layer = 0; layer < kDifferences; ++layer) out[layer] = difference_row(differences, layer, y);
  for (int x = 0, width = octave.layers[0].width; x < width; x += kStep) {
    Shorts below = hn::Load(d, in[0] + x);
    for (int layer = 0; layer < kDifferences; ++layer) {
      const Shorts above = hn::Load(d, in[layer + 1] + x);
      hn::Store(above - below, d, out[layer] + x);
      below = above;
    }
  }
}

}  // namespace

void candidates_kernel(const sift::Octave& octave, const Plane& differences, int y, int16_t threshold,
                       std::vector<sift::Sample>& candidates) {
  for (int row = y == kBorder ? y - 1 : y + 1; row <= y + 1; ++row) subtract_layers(octave, differences, row);
  const I16 d;
  const int width = octave.layers[0].width;
  const int16_t* rows[kDifferences][3];
  for (int layer = 0; layer < kDifferences; ++layer) {
    for (int r = 0; r < 3; ++r) rows[layer][r] = difference_row(differences, layer, y - 1 + r);
  }
  const Shorts least = hn::Set(d, threshold);
  for (int x = 0; x < width - kBorder; x += kStep) {
    Shorts strongest = hn::Zero(d);
    for (int layer = 1; layer <= sift::kLevels; ++layer) {
      strongest = hn::Max(strongest, hn::Abs(hn::Load(d, rows[layer][1] + x)));
    }
    if (hn::AllTrue(d, strongest < least)) continue;

    Shorts high[kDifferences];
    Shorts low[kDifferences];
#pragma GCC unroll 5
    for (int layer = 0; layer < kDifferences; ++layer) {
      high[layer] = least;
      low[layer] = hn::Neg(least);
#pragma GCC unroll 9
      for (int i = 0; i < 9; ++i) {
        const Shorts neighbour = hn::LoadU(d, rows[layer][i / 3] + x + i % 3 - 1);
        high[layer] = hn::Max(high[layer], neighbour);
        low[layer] = hn::Min(low[layer], neighbour);
      }
    }
    uint64_t bits[sift::kLevels];
#pragma GCC unroll 3
    for (int layer = 1; layer <= sift::kLevels; ++layer) {
      const Shorts value = hn::Load(d, rows[layer][1] + x);
      const auto highest = value == hn::Max(high[layer], hn::Max(high[layer - 1], high[layer + 1]));
      const auto lowest = value == hn::Min(low[layer], hn::Min(low[layer - 1], low[layer + 1]));
      bits[layer - 1] = mask_bits(d, hn::Or(highest, lowest));
    }
    if ((bits[0] | bits[1] | bits[2]) == 0) continue;
    for (int level = 0; level < sift::kLevels; ++level) {
      for (uint64_t rest = bits[level]; rest != 0; rest &= rest - 1) {
        const int column = x + std::countr_zero(rest);
        if (column >= kBorder && column < width - kBorder) candidates.push_back({level + 1, y, column});
      }
    }
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(candidates_kernel);

void sift::find_candidates(const Octave& octave, const Plane& differences, int y, int16_t threshold,
                           std::vector<Sample>& candidates) {
  HWY_DYNAMIC_DISPATCH(candidates_kernel)(octave, differences, y, threshold, candidates);
}

}  // namespace bow
#endif
