#include "bow/extract/sift/describe.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/extract/sift/describe.cpp"
#include <hwy/foreach_target.h>

#include "bow/extract/sift/patches-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {
namespace {

// Lowe, 2004, section 6: 4x4 cells of 8 directions.
constexpr int kCells = 4;
constexpr int kDirections = 8;

constexpr float kClip = 0.2F;

// Samples a quarter of a cell apart miss next to nothing in the blurred layer. The outermost ring of the
// cells' support has almost no weight and is left out.
constexpr int kSamplesPerCell = 4;
constexpr int kSamples = (kCells + 1) * kSamplesPerCell - 2;

constexpr float cells_from_centre(int sample) {
  return (static_cast<float>(sample) - (kSamples - 1) / 2.0F) / kSamplesPerCell;
}

constexpr int first_sample(int cell) { return std::max(0, cell * kSamplesPerCell - 1); }
constexpr int end_sample(int cell) { return std::min(kSamples, (cell + 2) * kSamplesPerCell - 1); }

/// The weight of each sample in each cell along one axis: linear interpolation times the Gaussian window.
using AxisWeights = std::array<std::array<float, kSamples>, kCells>;

AxisWeights axis_weights(float window) {
  AxisWeights weights{};
  for (int cell = 0; cell < kCells; ++cell) {
    for (int sample = first_sample(cell); sample < end_sample(cell); ++sample) {
      const float at = cells_from_centre(sample);
      const float tent = 1 - std::abs(at - (static_cast<float>(cell) - (kCells - 1) / 2.0F));
      weights[cell][sample] = tent * std::exp(-at * at / (2 * window * window));
    }
  }
  return weights;
}

// A gradient votes for a direction with a tent of its angle, and a tent is the second difference of a ramp.
// Ramps take half the work, so those are summed: ramp r is magnitude * max(0, angle - r + 1), except that
// ramp 0 is the magnitude alone.
constexpr int kRamps = kDirections + 1;

struct RampSums {
  HWY_INLINE RampSums() {  // an implicit one would lack the target's attributes
    for (auto& cell : sums) {
      for (Floats& sum : cell) sum = splat(0);
    }
  }

  /// Adds the values of one row of samples to the cells around them.
  HWY_INLINE void add(int ramp, int row, const Floats* values, const AxisWeights& weights) {
    BOW_UNROLL(4)
    for (int across = 0; across < kCells; ++across) {
      Floats sum = splat(0);
      BOW_UNROLL(8)
      for (int column = first_sample(across); column < end_sample(across); ++column)
        sum = hn::MulAdd(values[column], splat(weights[across][column]), sum);
      const int last = (row + 1) / kSamplesPerCell;
      for (int down = std::max(0, last - 1); down <= std::min(last, kCells - 1); ++down) {
        Floats& cell = sums[down * kCells + across][ramp];
        cell = hn::MulAdd(sum, splat(weights[down][row]), cell);
      }
    }
  }

  HWY_INLINE void store_bins(Floats* histogram) const {
    for (const auto& ramps : sums) {
      // The slope at d is the weight of the angles beyond d + 1, and part of those between the two.
      Floats slopes[kDirections];
      for (int d = 0; d < kDirections; ++d)
        slopes[d] = d + 2 < kRamps ? ramps[d + 1] - ramps[d + 2] : ramps[d + 1];
      // Direction 0 is also direction 8.
      *histogram++ = hn::Max(ramps[0] - slopes[0] + slopes[kDirections - 1], splat(0));
      for (int d = 1; d < kDirections; ++d) *histogram++ = hn::Max(slopes[d - 1] - slopes[d], splat(0));
    }
  }

  Floats sums[kCells * kCells][kRamps];
};

void accumulate_cells(const Patches& patches, float cell_width, const AxisWeights& weights,
                      Floats* histogram) {
  RampSums ramps;
  for (int row = 0; row < kSamples; ++row) {
    Patches::Offset offsets[kSamples];
    for (int column = 0; column < kSamples; ++column) {
      offsets[column] = {cell_width * cells_from_centre(column), cell_width * cells_from_centre(row)};
    }
    Patches::Gradient gradients[kSamples];
    patches.sample(offsets, gradients);
    Floats magnitudes[kSamples];
    Floats moments[kSamples];
    for (int column = 0; column < kSamples; ++column) {
      magnitudes[column] = gradients[column].magnitude;
      moments[column] = gradients[column].magnitude * gradients[column].direction;
    }
    ramps.add(0, row, magnitudes, weights);
    ramps.add(1, row, moments, weights);
    for (int ramp = 2; ramp < kRamps; ++ramp) {
      const Floats start = splat(static_cast<float>(ramp - 1));
      Floats values[kSamples];
      BOW_UNROLL(32)
      for (int column = 0; column < kSamples; ++column)
        values[column] = hn::Max(hn::NegMulAdd(start, magnitudes[column], moments[column]), splat(0));
      ramps.add(ramp, row, values, weights);
    }
  }
  ramps.store_bins(histogram);
}

/// Clips large bins as SIFT does, then converts to RootSIFT bytes.
void store_descriptors(Floats* histogram, std::span<const uint32_t> chosen, std::span<Descriptor> out) {
  Floats squares = splat(0);
  for (size_t i = 0; i < kDescriptorSize; ++i) squares = hn::MulAdd(histogram[i], histogram[i], squares);
  const Floats ceiling = hn::Sqrt(squares) * splat(kClip);
  Floats sum = splat(1e-10F);
  for (size_t i = 0; i < kDescriptorSize; ++i) {
    histogram[i] = hn::Min(histogram[i], ceiling);
    sum += histogram[i];
  }
  const Floats gain = splat(512 * 512) / sum;
  for (size_t i = 0; i < kDescriptorSize; i += 4) {
    Ints four = hn::Zero(I32());
    for (int k = 3; k >= 0; --k) {
      four = hn::ShiftLeft<8>(four) | hn::NearestInt(hn::Min(hn::Sqrt(histogram[i + k] * gain), splat(255)));
    }
    HWY_ALIGN int32_t lanes[kLanes];
    hn::Store(four, I32(), lanes);
    for (size_t lane = 0; lane < chosen.size(); ++lane)
      hwy::CopyBytes<4>(lanes + lane, out[chosen[lane]].data() + i);
  }
}

}  // namespace

void describe_kernel(const sift::ScaleSpace& space, std::span<const Keypoint> keypoints,
                     const sift::PatchShape& shape, std::span<Descriptor> out) {
  const AxisWeights weights = axis_weights(shape.window);
  const std::vector<uint32_t> order = space.memory_order(keypoints, shape.blur);
  for (size_t first = 0; first < order.size(); first += kLanes) {
    const auto chosen = std::span(order).subspan(first, std::min(kLanes, order.size() - first));
    Floats histogram[kDescriptorSize];
    accumulate_cells(Patches(space, keypoints, chosen, shape.blur), shape.cell_width, weights, histogram);
    store_descriptors(histogram, chosen, out);
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(describe_kernel);

std::vector<Descriptor> sift::describe(const ScaleSpace& space, std::span<const Keypoint> keypoints,
                                       const PatchShape& shape) {
  std::vector<Descriptor> descriptors(keypoints.size());
  HWY_DYNAMIC_DISPATCH(describe_kernel)(space, keypoints, shape, descriptors);
  return descriptors;
}

}  // namespace bow
#endif
