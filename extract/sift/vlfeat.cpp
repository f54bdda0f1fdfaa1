#if BOW_HAS_VLFEAT

extern "C" {
#include <vl/covdet.h>
#include <vl/imopv.h>
#include <vl/sift.h>
}

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "bow/extract/sift/extractors.h"
#include "bow/extract/sift/selection.h"

namespace bow {
namespace {

using SiftFilter = std::unique_ptr<VlSiftFilt, decltype(&vl_sift_delete)>;
using RawDescriptor = std::array<float, kDescriptorSize>;

constexpr int kVlLevels = 3;

SiftFilter make_filter(Size size) {
  // VLFeat refills a shared table whenever it makes a filter, with the same values each time.
  return {vl_sift_new(size.width, size.height, -1, kVlLevels, -1), vl_sift_delete};
}

std::vector<float> unit_pixels(const Image& grey) {
  std::vector<float> pixels(grey.pixels.size());
  std::transform(grey.pixels.begin(), grey.pixels.end(), pixels.begin(),
                 [](uint8_t value) { return static_cast<float>(value) / 255; });
  return pixels;
}

Keypoint from_vlfeat(double x, double y, double scale, double angle, double response) {
  constexpr double kTurn = 2 * std::numbers::pi;
  return {static_cast<float>(x + 0.5), static_cast<float>(y + 0.5), static_cast<float>(scale),
          static_cast<float>(std::fmod(angle + kTurn, kTurn)), static_cast<float>(std::abs(response))};
}

/// VLFeat counts the orientation bins the other way round.
Descriptor from_vlfeat(RawDescriptor raw) {
  for (auto* cell = raw.begin(); cell != raw.end(); cell += 8) std::reverse(cell + 1, cell + 8);
  return root_sift(raw);
}

float response_of(const VlSiftFilt& filter, const VlSiftKeypoint& point) {
  const size_t row = static_cast<size_t>(point.is - filter.s_min) * filter.octave_height + point.iy;
  return filter.dog[row * filter.octave_width + point.ix];
}

Keypoint from_vlfeat(const VlCovDetFeature& feature) {
  const VlFrameOrientedEllipse& frame = feature.frame;
  return from_vlfeat(frame.x, frame.y, std::sqrt(std::abs(frame.a11 * frame.a22 - frame.a12 * frame.a21)),
                     std::atan2(frame.a21, frame.a11), feature.peakScore);
}

std::vector<VlCovDetFeature> choose_regions(VlCovDet* detector, const ExtractorSettings& settings) {
  const std::span all(static_cast<const VlCovDetFeature*>(vl_covdet_get_features(detector)),
                      vl_covdet_get_num_features(detector));
  std::vector<Keypoint> candidates;
  for (const VlCovDetFeature& feature : all) candidates.push_back(from_vlfeat(feature));
  std::vector<VlCovDetFeature> chosen;
  for (const uint32_t i : choose_keypoints(candidates, settings)) chosen.push_back(all[i]);
  return chosen;
}

/// SIFT of the patch that turns `frame` into an upright circle.
Descriptor describe_region(VlCovDet* detector, const VlSiftFilt* filter,
                           const VlFrameOrientedEllipse& frame) {
  constexpr size_t kRadius = 15;
  constexpr size_t kSide = 2 * kRadius + 1;
  constexpr double kExtent = 7.5;  // sigmas from the centre to the edge of the outer cells' support
  std::array<float, kSide * kSide> patch{};
  std::array<float, 2 * kSide * kSide> gradient{};
  RawDescriptor raw{};
  vl_covdet_extract_patch_for_frame(detector, patch.data(), kRadius, kExtent, 1, frame);
  vl_imgradient_polar_f(gradient.data(), gradient.data() + 1, 2, 2 * kSide, patch.data(), kSide, kSide,
                        kSide);
  vl_sift_calc_raw_descriptor(filter, gradient.data(), raw.data(), kSide, kSide, kRadius, kRadius,
                              kRadius / kExtent, 0);
  return from_vlfeat(raw);
}

}  // namespace

Features vlfeat_sift(const Image& grey, const ExtractorSettings& settings) {
  const SiftFilter filter = make_filter(grey.size());
  vl_sift_set_peak_thresh(filter.get(), settings.contrast / kVlLevels);
  Features all;
  // VLFeat holds one octave at a time, so describe up to max_features keypoints of each, and choose among
  // them all at the end.
  for (int status = vl_sift_process_first_octave(filter.get(), unit_pixels(grey).data()); status == VL_ERR_OK;
       status = vl_sift_process_next_octave(filter.get())) {
    vl_sift_detect(filter.get());
    const std::span found(vl_sift_get_keypoints(filter.get()), vl_sift_get_nkeypoints(filter.get()));
    std::vector<Keypoint> candidates;
    for (const VlSiftKeypoint& point : found) {
      candidates.push_back(from_vlfeat(point.x, point.y, point.sigma, 0, response_of(*filter, point)));
    }
    for (const uint32_t i : choose_keypoints(candidates, settings)) {
      const VlSiftKeypoint& point = found[i];
      std::array<double, 4> angles{};
      const int count = vl_sift_calc_keypoint_orientations(filter.get(), angles.data(), &point);
      for (const double angle : std::span(angles).first(count)) {
        RawDescriptor raw{};
        vl_sift_calc_keypoint_descriptor(filter.get(), raw.data(), &point, angle);
        all.keypoints.push_back(from_vlfeat(point.x, point.y, point.sigma, angle, candidates[i].response));
        all.descriptors.push_back(from_vlfeat(raw));
      }
    }
  }
  Features features{grey.size(), {}, {}};
  for (const uint32_t i : choose_keypoints(all.keypoints, settings)) {
    features.keypoints.push_back(all.keypoints[i]);
    features.descriptors.push_back(all.descriptors[i]);
  }
  return features;
}

Features vlfeat_affine_sift(const Image& grey, const ExtractorSettings& settings) {
  Features features{grey.size(), {}, {}};
  constexpr int kSmallestOctave = 16;  // VLFeat writes out of bounds below this
  if (std::min(grey.width, grey.height) < kSmallestOctave) return features;
  const std::unique_ptr<VlCovDet, decltype(&vl_covdet_delete)> owner(vl_covdet_new(VL_COVDET_METHOD_DOG),
                                                                     vl_covdet_delete);
  VlCovDet* detector = owner.get();
  vl_covdet_set_first_octave(detector, -1);
  vl_covdet_set_peak_threshold(detector, settings.contrast / kVlLevels);
  vl_covdet_set_non_extrema_suppression_threshold(detector, 0);  // quadratic in the number of keypoints
  const std::vector<float> pixels = unit_pixels(grey);
  if (vl_covdet_put_image(detector, pixels.data(), grey.width, grey.height) != VL_ERR_OK)
    throw std::bad_alloc();
  vl_covdet_detect(detector);

  const SiftFilter filter = make_filter({kSmallestOctave, kSmallestOctave});
  for (VlCovDetFeature region : choose_regions(detector, settings)) {
    VlFrameOrientedEllipse shape{};
    if (vl_covdet_extract_affine_shape_for_frame(detector, &shape, region.frame) != VL_ERR_OK) continue;
    vl_size count = 0;
    const auto* orientations = vl_covdet_extract_orientations_for_frame(detector, &count, shape);
    for (const VlCovDetFeatureOrientation& orientation : std::span(orientations, count)) {
      if (features.keypoints.size() == settings.max_features) return features;
      const auto c = static_cast<float>(std::cos(orientation.angle));
      const auto s = static_cast<float>(std::sin(orientation.angle));
      region.frame = {shape.x,
                      shape.y,
                      shape.a11 * c + shape.a12 * s,
                      shape.a12 * c - shape.a11 * s,
                      shape.a21 * c + shape.a22 * s,
                      shape.a22 * c - shape.a21 * s};
      features.keypoints.push_back(from_vlfeat(region));
      features.descriptors.push_back(describe_region(detector, filter.get(), region.frame));
    }
  }
  return features;
}

}  // namespace bow

#endif
