#include "bow/vocab/quantise/byte_matrix.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/vocab/quantise/byte_matrix.cpp"
#include <hwy/foreach_target.h>

#include "bow/base/support/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {
namespace {

using Packed = ByteMatrix::Packed;

constexpr size_t kPerLane = sizeof(int32_t) / sizeof(DotRight);
// A tile of sums, one vector of each of its panels and one point fill the registers.
constexpr size_t kTileRows = kLanes == 16 ? 6 : 4;
constexpr size_t kTilePanels = kLanes == 16 ? 4 : 2;

template <size_t kPanels>
HWY_NOINLINE void multiply_tile(const Packed& matrix, const DotLeft* const* rows, size_t column,
                                int32_t* out) {
  const I32 d;
  const size_t steps = matrix.dimension / kPerLane;
  const size_t stride = matrix.bias.size();
  const int32_t* panels = matrix.panels.get() + column * steps;
  const int32_t* bias = matrix.bias.data() + column;
  Ints sums[kTileRows * kPanels];
  BOW_UNROLL(24)
  for (Ints& sum : sums) sum = hn::Zero(d);
  size_t step = 0;
  do {
    Ints right[kPanels];
    BOW_UNROLL(4)
    for (size_t p = 0; p < kPanels; ++p) right[p] = hn::Load(d, panels + (p * steps + step) * kLanes);
    BOW_UNROLL(6)
    for (size_t r = 0; r < kTileRows; ++r) {
      int32_t group = 0;
      std::memcpy(&group, rows[r] + step * kPerLane, sizeof group);
      const Ints left = hn::Set(d, group);
      BOW_UNROLL(4)
      for (size_t p = 0; p < kPanels; ++p)
        sums[r * kPanels + p] = dot_accumulate(sums[r * kPanels + p], left, right[p]);
    }
  } while (++step < steps);
  BOW_UNROLL(24)
  for (size_t i = 0; i < kTileRows * kPanels; ++i) {
    const size_t at = i % kPanels * kLanes;
    hn::StoreU(hn::LoadU(d, bias + at) - (sums[i] + sums[i]), d, out + i / kPanels * stride + column + at);
  }
}

/// bias - 2 * dot for the first kTileRows of `points` and every column. Missing points repeat the last.
void multiply(const Packed& matrix, std::span<const uint8_t* const> points, int32_t* out) {
  const DotLeft* rows[kTileRows];
  DotLeft widened[sizeof(DotLeft) == 1 ? 1 : kTileRows * kMaxDimension];
  for (size_t r = 0; r < kTileRows; ++r) {
    const uint8_t* point = points[std::min(r, points.size() - 1)];
    if constexpr (sizeof(DotLeft) == 1) {
      rows[r] = reinterpret_cast<const DotLeft*>(point);
    } else {
      rows[r] = std::copy_n(point, matrix.dimension, widened + r * matrix.dimension) - matrix.dimension;
    }
    if (r + kTileRows < points.size()) {
      __builtin_prefetch(points[r + kTileRows]);
      __builtin_prefetch(points[r + kTileRows] + 64);
      __builtin_prefetch(points[r + kTileRows] + 127);
    }
  }
  size_t column = 0;
  for (; column + kTilePanels * kLanes <= matrix.bias.size(); column += kTilePanels * kLanes) {
    multiply_tile<kTilePanels>(matrix, rows, column, out);
  }
  for (; column + 2 * kLanes <= matrix.bias.size(); column += 2 * kLanes)
    multiply_tile<2>(matrix, rows, column, out);
  if (column < matrix.bias.size()) multiply_tile<1>(matrix, rows, column, out);
}

/// Moves the lowest of `costs` into `list` for as long as they beat its last entry.
HWY_INLINE void select_lowest(int32_t* costs, size_t size, uint32_t first_id, Neighbour* list, size_t count) {
  const I32 d;
  for (size_t round = 0; round < count; ++round) {
    Ints lowest = hn::LoadU(d, costs);
    Ints where = hn::Zero(d);
    for (size_t i = kLanes; i < size; i += kLanes) {
      const Ints next = hn::LoadU(d, costs + i);
      where = hn::IfThenElse(next < lowest, hn::Set(d, static_cast<int32_t>(i)), where);
      lowest = hn::Min(lowest, next);
    }
    if (hn::AllFalse(d, lowest < hn::Set(d, list[count - 1].cost))) return;
    const Ints best = hn::MinOfLanes(d, lowest);
    const Ints columns = hn::IfThenElse(lowest == best, where + hn::Iota(d, 0), hn::Set(d, INT32_MAX));
    const auto column = static_cast<uint32_t>(hn::GetLane(hn::MinOfLanes(d, columns)));
    const Neighbour found{hn::GetLane(best), first_id + column};
    size_t at = count - 1;
    for (; at > 0 && list[at - 1].cost > found.cost; --at) list[at] = list[at - 1];
    list[at] = found;
    costs[column] = INT32_MAX;
  }
}

}  // namespace

size_t products_per_lane_kernel() { return kPerLane; }

void pack_kernel(Vectors columns, Packed& matrix) {
  const size_t padded = (columns.size() + kLanes - 1) / kLanes * kLanes;
  const size_t steps = columns.dimension / kPerLane;
  matrix.dimension = columns.dimension;
  matrix.bias.assign(padded, INT32_MAX);
  matrix.panels = {hwy::AllocateAligned<int32_t>(std::max<size_t>(1, padded * steps)).release(),
                   hwy::AlignedFreer()};
  if (!matrix.panels) throw std::bad_alloc();
  std::fill_n(matrix.panels.get(), padded * steps, 0);
  DotRight centred[kMaxDimension];
  for (size_t c = 0; c < columns.size(); ++c) {
    const uint8_t* column = columns[c];
    uint32_t squares = 0;
    for (size_t i = 0; i < columns.dimension; ++i) {
      centred[i] = static_cast<DotRight>(column[i] - 128);
      squares += static_cast<uint16_t>(column[i] * column[i]);
    }
    matrix.bias[c] = static_cast<int32_t>(squares);
    int32_t* lane = matrix.panels.get() + c / kLanes * steps * kLanes + c % kLanes;
    for (size_t step = 0; step < steps; ++step)
      std::memcpy(lane + step * kLanes, centred + step * kPerLane, sizeof *lane);
  }
}

void nearest_kernel(const Packed& matrix, std::span<const uint8_t* const> points,
                    std::span<Neighbour* const> lists, size_t count, uint32_t first_id) {
  const size_t stride = matrix.bias.size();
  if (stride == 0 || points.empty()) return;
  const auto costs = hwy::AllocateAligned<int32_t>(kTileRows * stride);
  for (size_t first = 0; first < points.size(); first += kTileRows) {
    multiply(matrix, points.subspan(first), costs.get());
    for (size_t r = 0; r < std::min(kTileRows, points.size() - first); ++r) {
      select_lowest(costs.get() + r * stride, stride, first_id, lists[first + r], count);
    }
  }
}

void project_kernel(const Packed& matrix, std::span<const uint8_t* const> points, std::vector<int32_t>& out) {
  out.resize((points.size() + kTileRows) * matrix.bias.size());
  for (size_t first = 0; first < points.size(); first += kTileRows) {
    multiply(matrix, points.subspan(first), out.data() + first * matrix.bias.size());
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(products_per_lane_kernel);
HWY_EXPORT(pack_kernel);
HWY_EXPORT(nearest_kernel);
HWY_EXPORT(project_kernel);

std::vector<const uint8_t*> Vectors::pointers() const {
  std::vector<const uint8_t*> all(size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = (*this)[i];
  return all;
}

size_t ByteMatrix::products_per_lane() { return HWY_DYNAMIC_DISPATCH(products_per_lane_kernel)(); }

ByteMatrix ByteMatrix::of_centres(Vectors centres) {
  ByteMatrix matrix;
  HWY_DYNAMIC_DISPATCH(pack_kernel)(centres, matrix.packed_);
  return matrix;
}

ByteMatrix ByteMatrix::of_directions(Vectors directions) {
  ByteMatrix matrix = of_centres(directions);
  std::fill(matrix.packed_.bias.begin(), matrix.packed_.bias.end(), 0);
  return matrix;
}

void ByteMatrix::keep_nearest(std::span<const uint8_t* const> points, std::span<Neighbour* const> lists,
                              size_t count, uint32_t first_id) const {
  HWY_DYNAMIC_DISPATCH(nearest_kernel)(packed_, points, lists, count, first_id);
}

std::vector<int32_t> ByteMatrix::project(std::span<const uint8_t* const> points) const {
  std::vector<int32_t> out;
  HWY_DYNAMIC_DISPATCH(project_kernel)(packed_, points, out);
  return out;
}

}  // namespace bow
#endif
