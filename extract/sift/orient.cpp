#include <algorithm>
#include <bit>
#include <numbers>

#include "bow/extract/sift/describe.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bow/extract/sift/orient.cpp"
#include <hwy/foreach_target.h>

#include "bow/extract/sift/patches-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bow::HWY_NAMESPACE {
namespace {

// Lowe, 2004, section 5. Lengths are in sigmas of the keypoint.
constexpr int kBins = 36;
constexpr float kWindow = 1.5F;

constexpr float kLeastPeak = 0.2F;
constexpr float kSpacing = 0.66F;
constexpr int kSteps = 5;
constexpr int kSquaredRadius = 29;  // in steps, which leaves out weights under a sixteenth

struct Disc {
  Disc() {
    for (int row = -kSteps; row <= kSteps; ++row) {
      for (int column = -kSteps; column <= kSteps; ++column) {
        if (row * row + column * column > kSquaredRadius) continue;
        const float u = static_cast<float>(column) * kSpacing;
        const float v = static_cast<float>(row) * kSpacing;
        offsets.push_back({u, v});
        weights.push_back(std::exp(-(u * u + v * v) / (2 * kWindow * kWindow)));
      }
    }
  }

  std::vector<Patches::Offset> offsets;
  std::vector<float> weights;
};

/// The smoothed histogram of gradient directions, bin after bin.
void direction_histograms(const Patches& patches, float (*smooth)[kLanes]) {
  static const Disc disc;
  // A vote is split between a bin and the next. Both parts are stored side by side, so that a vote is one
  // two-lane addition.
  float votes[kLanes][kBins + 1][2] = {};
  constexpr size_t kRun = Patches::kMostOffsets;
  const hn::FixedTag<float, 2> pair;
  for (size_t first = 0; first < disc.offsets.size(); first += kRun) {
    const size_t count = std::min(kRun, disc.offsets.size() - first);
    Patches::Gradient gradients[kRun];
    patches.sample(std::span(disc.offsets).subspan(first, count), gradients);
    HWY_ALIGN int32_t bins[kRun][kLanes];
    HWY_ALIGN float shares[kRun][2 * kLanes];
    for (size_t i = 0; i < count; ++i) {
      const Floats position = (splat(8) - gradients[i].direction) * splat(kBins / 8.0F);
      const Floats bin = hn::Floor(position);
      const Floats vote = gradients[i].magnitude * splat(disc.weights[first + i]);
      const Floats upper = vote * (position - bin);
      hn::Store(hn::NearestInt(bin), I32(), bins[i]);
      hn::StoreInterleaved2(vote - upper, upper, F32(), shares[i]);
    }
    for (size_t i = 0; i < count; ++i) {
      BOW_UNROLL(16)
      for (size_t lane = 0; lane < kLanes; ++lane) {
        float* target = votes[lane][bins[i][lane]];
        hn::StoreU(hn::LoadU(pair, target) + hn::LoadU(pair, shares[i] + 2 * lane), pair, target);
      }
    }
  }
  HWY_ALIGN float raw[kBins][kLanes];
  for (size_t lane = 0; lane < kLanes; ++lane) {
    for (int bin = 0; bin < kBins; ++bin)
      raw[bin][lane] = votes[lane][bin][0] + votes[lane][(bin + kBins - 1) % kBins][1];
    // 360 degrees wraps to bin 0
    raw[0][lane] += votes[lane][kBins][0];
  }
  for (int bin = 0; bin < kBins; ++bin) {
    Floats sum = splat(0);
    constexpr float kBinomial[] = {1, 4, 6, 4, 1};
    for (int i = 0; i < 5; ++i) {
      sum = hn::MulAdd(hn::Load(F32(), raw[(bin + kBins + i - 2) % kBins]), splat(kBinomial[i]), sum);
    }
    hn::Store(sum, F32(), smooth[bin]);
  }
}

}  // namespace

void directions_kernel(const sift::ScaleSpace& space, std::span<const Keypoint> keypoints,
                       std::span<sift::Directions> out) {
  const std::vector<uint32_t> order = space.memory_order(keypoints, 1);
  for (size_t first = 0; first < order.size(); first += kLanes) {
    const auto batch = std::span(order).subspan(first, std::min(kLanes, order.size() - first));
    HWY_ALIGN float histogram[kBins][kLanes];
    direction_histograms(Patches(space, keypoints, batch, 1), histogram);
    Floats highest = splat(0);
    for (const float* bin : histogram) highest = hn::Max(highest, hn::Load(F32(), bin));
    HWY_ALIGN float heights[kLanes];
    hn::Store(highest, F32(), heights);
    uint64_t peaks[kLanes] = {};
    for (int bin = 0; bin < kBins; ++bin) {
      const Floats value = hn::Load(F32(), histogram[bin]);
      const Floats bar = hn::Max(highest * splat(kLeastPeak), hn::Load(F32(), histogram[(bin + 1) % kBins]));
      const auto peak = hn::And(value >= bar, value > hn::Load(F32(), histogram[(bin + kBins - 1) % kBins]));
      for (uint64_t lanes = mask_bits(F32(), peak); lanes != 0; lanes &= lanes - 1) {
        peaks[std::countr_zero(lanes)] |= uint64_t{1} << bin;
      }
    }
    for (size_t lane = 0; lane < batch.size(); ++lane) {
      auto& kept = out[batch[lane]].peaks;
      for (uint64_t rest = peaks[lane]; rest != 0; rest &= rest - 1) {
        const int bin = std::countr_zero(rest);
        const float left = histogram[(bin + kBins - 1) % kBins][lane] - histogram[bin][lane];
        const float right = histogram[(bin + 1) % kBins][lane] - histogram[bin][lane];
        const float turns = (static_cast<float>(bin) + 0.5F * (left - right) / (left + right)) / kBins;
        sift::Directions::Peak peak{(turns - std::floor(turns)) * 2 * std::numbers::pi_v<float>,
                                    histogram[bin][lane] / heights[lane]};
        for (auto& other : kept) {
          if (peak.height > other.height) std::swap(peak, other);
        }
      }
    }
  }
}

}  // namespace bow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bow {

HWY_EXPORT(directions_kernel);

std::vector<sift::Directions> sift::directions_of(const ScaleSpace& space,
                                                  std::span<const Keypoint> keypoints) {
  std::vector<Directions> directions(keypoints.size());
  HWY_DYNAMIC_DISPATCH(directions_kernel)(space, keypoints, directions);
  return directions;
}

}  // namespace bow
#endif
