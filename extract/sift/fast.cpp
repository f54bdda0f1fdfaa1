#include "bow/extract/sift/describe.h"
#include "bow/extract/sift/extractors.h"
#include "bow/extract/sift/scale_space.h"

namespace bow {

Features fast_sift(const Image& grey, const ExtractorSettings& settings) {
  // Each thread reuses its pyramid's memory, since page faults on fresh memory cost more than the blurring.
  // Only a pyramid far larger than a reduced photo's is freed.
  constexpr size_t kMostPixelsKept = 4'000'000;
  thread_local sift::ScaleSpace kept;
  sift::ScaleSpace passing;
  sift::ScaleSpace& space = grey.pixels.size() <= kMostPixelsKept ? kept : passing;

  const std::vector<Keypoint> extrema = space.build(grey, settings.contrast);
  std::vector<Keypoint> chosen;
  for (const uint32_t i : choose_keypoints(extrema, settings)) chosen.push_back(extrema[i]);
  Features features{grey.size(), sift::orient(space, chosen, settings.max_features), {}};
  features.descriptors = sift::describe(space, features.keypoints);
  return features;
}

}  // namespace bow
