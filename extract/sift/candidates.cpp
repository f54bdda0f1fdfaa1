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

/// The rows that hold, for each pixel of a level, the highest and the lowest of the nine differences in its
/// column.
int16_t* highs_row(const Plane& differences, int level) {
  return differences.row(4 * kDifferences + 2 * level);
}
int16_t* lows_row(const Plane& differences, int level) {
  return differences.row(4 * kDifferences + 2 * level + 1);
}

/// Subtracts the layers in the row below `y`, and takes the extremes over three rows and three layers, with
/// aligned loads alone.
void reduce_columns(const sift::Octave& octave, const Plane& differences, int y, int width) {
  const I16 d;
  const int16_t* blurred[sift::kLayers];
  for (int layer = 0; layer < sift::kLayers; ++layer) blurred[layer] = octave.layers[layer].row(y + 1);
  int16_t* rows[kDifferences][3];
  for (int layer = 0; layer < kDifferences; ++layer) {
    for (int r = 0; r < 3; ++r) rows[layer][r] = difference_row(differences, layer, y - 1 + r);
  }
  int16_t* highs[sift::kLevels];
  int16_t* lows[sift::kLevels];
  for (int level = 0; level < sift::kLevels; ++level) {
    highs[level] = highs_row(differences, level);
    lows[level] = lows_row(differences, level);
  }
  for (int x = 0; x < width; x += kStep) {
    Shorts high[kDifferences];
    Shorts low[kDifferences];
    Shorts finer = hn::Load(d, blurred[0] + x);
    BOW_UNROLL(5)
    for (int layer = 0; layer < kDifferences; ++layer) {
      const Shorts above = hn::Load(d, rows[layer][0] + x);
      const Shorts middle = hn::Load(d, rows[layer][1] + x);
      const Shorts coarser = hn::Load(d, blurred[layer + 1] + x);
      const Shorts below = coarser - finer;
      finer = coarser;
      hn::Store(below, d, rows[layer][2] + x);
      high[layer] = hn::Max(above, hn::Max(middle, below));
      low[layer] = hn::Min(above, hn::Min(middle, below));
    }
    BOW_UNROLL(3)
    for (int level = 0; level < sift::kLevels; ++level) {
      hn::Store(hn::Max(high[level], hn::Max(high[level + 1], high[level + 2])), d, highs[level] + x);
      hn::Store(hn::Min(low[level], hn::Min(low[level + 1], low[level + 2])), d, lows[level] + x);
    }
  }
}

}  // namespace

void candidates_kernel(const sift::Octave& octave, const Plane& differences, int y, int16_t threshold,
                       std::vector<sift::Sample>& candidates) {
  if (y == kBorder) {
    for (const int row : {y - 1, y}) subtract_layers(octave, differences, row);
  }
  const I16 d;
  const int width = octave.layers[0].width;
  reduce_columns(octave, differences, y, width);
  const int16_t* rows[sift::kLevels][3];
  for (int level = 0; level < sift::kLevels; ++level) {
    rows[level][0] = difference_row(differences, level + 1, y);
    rows[level][1] = highs_row(differences, level);
    rows[level][2] = lows_row(differences, level);
  }
  const Shorts least = hn::Set(d, threshold);
  for (int x = 0; x < width - kBorder; x += kStep) {
    uint64_t bits[sift::kLevels];
    BOW_UNROLL(3)
    for (int level = 0; level < sift::kLevels; ++level) {
      const Shorts value = hn::Load(d, rows[level][0] + x);
      const int16_t* highs = rows[level][1] + x;
      const int16_t* lows = rows[level][2] + x;
      const Shorts high = hn::Max(hn::Max(least, hn::Load(d, highs)),
                                  hn::Max(hn::LoadU(d, highs - 1), hn::LoadU(d, highs + 1)));
      const Shorts low = hn::Min(hn::Min(hn::Neg(least), hn::Load(d, lows)),
                                 hn::Min(hn::LoadU(d, lows - 1), hn::LoadU(d, lows + 1)));
      bits[level] = mask_bits(d, hn::Or(value == high, value == low));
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
