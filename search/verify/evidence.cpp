#include "bow/search/verify/evidence.h"

#include <algorithm>
#include <cmath>

namespace bow {
namespace {

constexpr float kFullCoverage = 0.4F;

/// The area that the points spread over, against that of points spread evenly over the frame, as a length.
float coverage_of(std::span<const Tentative> pairs, Point Tentative::*side, Frame frame) {
  const auto mean = [&](const auto& of) {
    double sum = 0;
    for (const Tentative& pair : pairs) sum += of(double{(pair.*side).x}, double{(pair.*side).y});
    return sum / static_cast<double>(pairs.size());
  };
  const double mx = mean([](double x, double) { return x; });
  const double my = mean([](double, double y) { return y; });
  const double xx = mean([&](double x, double) { return (x - mx) * (x - mx); });
  const double yy = mean([&](double, double y) { return (y - my) * (y - my); });
  const double xy = mean([&](double x, double y) { return (x - mx) * (y - my); });
  return static_cast<float>(
      std::sqrt(std::sqrt(std::max(0.0, xx * yy - xy * xy)) * 12 / (frame.width * frame.height)));
}

float weighted_count(std::span<const Tentative> inliers, float coverage) {
  float sum = 0;
  std::vector<WordId> words;
  for (const Tentative& pair : inliers) {
    const float likeness = std::min(1.0F, static_cast<float>(28 - pair.distance) / 16);
    sum += likeness / std::sqrt(static_cast<float>(pair.rivals));
    words.push_back(pair.word);
  }
  std::sort(words.begin(), words.end());
  const auto different = static_cast<float>(std::unique(words.begin(), words.end()) - words.begin());
  // Points on a line, or in a speck, cover nothing.
  return std::min(sum, different) * std::min(1.0F, coverage / kFullCoverage);
}

bool lie_in_place(std::span<const Tentative> inliers) {
  constexpr float kSamePlace = 0.003F;
  return 2 * std::ranges::count_if(inliers,
                                   [](const Tentative& pair) {
                                     return std::hypot(pair.from.x - pair.to.x, pair.from.y - pair.to.y) <
                                            kSamePlace;
                                   }) >
         std::ssize(inliers);
}

/// Whether most of the points lie in a strip along an edge of the frame, as a line or two of text does.
bool lie_in_a_strip(std::span<const Tentative> inliers, Point Tentative::*side) {
  constexpr float kStrip = 0.06F;
  const size_t most = inliers.size() * 7 / 10;
  std::vector<float> values(inliers.size());
  for (const auto axis : {&Point::x, &Point::y}) {
    std::ranges::transform(inliers, values.begin(), [&](const Tentative& pair) { return pair.*side.*axis; });
    std::ranges::sort(values);
    for (size_t i = 0; i + most < values.size(); ++i) {
      if (values[i + most] - values[i] < kStrip) return true;
    }
  }
  return false;
}

/// Whether the photos share a mark and little else. A logo or a stamp is tiny in both. A watermark may be
/// larger, but lies at the very same place. Either is a small share of the features, unlike a thing on a
/// blank ground.
bool is_mere_mark(std::span<const Tentative> inliers, float coverage, float share) {
  constexpr float kTiny = 0.15F;
  return share < 0.25F && coverage < (lie_in_place(inliers) ? kFullCoverage : kTiny);
}

/// Whether two pictures share only a caption, or a frame or backdrop that has not moved: there is detail in
/// their middles, and none of it agrees.
bool is_mere_surround(std::span<const Tentative> inliers, float share, Side query, Side photo) {
  const auto is_central = [](Point point, Frame frame) {
    return std::abs(point.x / frame.width - 0.5F) < 0.25F && std::abs(point.y / frame.height - 0.5F) < 0.25F;
  };
  const auto agreeing = std::ranges::count_if(inliers, [&](const Tentative& pair) {
    return is_central(pair.from, query.frame) || is_central(pair.to, photo.frame);
  });
  // Points along a line leave a mapping free to take in a stray one.
  if (share > 0.6F || agreeing > std::min<ptrdiff_t>(1 + std::ssize(inliers) / 25, 3)) return false;
  const auto has_detail = [&](Side side) {
    const auto central = [&](Place place) { return is_central(side.frame(place), side.frame); };
    return 10 * std::ranges::count_if(side.layout.places, central) > std::ssize(side.layout.places);
  };
  return (has_detail(query) || has_detail(photo)) &&
         (lie_in_place(inliers) ||
          (lie_in_a_strip(inliers, &Tentative::from) && lie_in_a_strip(inliers, &Tentative::to)));
}

}  // namespace

float evidence_of(std::span<const Tentative> inliers, float share, Side query, Side photo) {
  const float coverage = std::max(coverage_of(inliers, &Tentative::from, query.frame),
                                  coverage_of(inliers, &Tentative::to, photo.frame));
  const float evidence = weighted_count(inliers, coverage);
  const bool trivial = evidence > 1 && (is_mere_mark(inliers, coverage, share) ||
                                        is_mere_surround(inliers, share, query, photo));
  return trivial ? 1 : evidence;
}

}  // namespace bow
