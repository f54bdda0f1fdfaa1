#include "bow/search/colmap/matching.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bow/base/support/squared_distance.h"

namespace bow::colmap {
namespace {

// COLMAP's defaults. Its distance is the angle between two descriptors, whose length is 512.
constexpr float kMostRatio = 0.8F;
constexpr float kMostAngle = 0.7F;

/// With fewer descriptors, cells save nothing.
constexpr size_t kLeastForCells = 600;
constexpr size_t kCellIterations = 2;
/// A distinct match nearly always lies in one of the nearest cells. The search back looks in more of them.
constexpr size_t kFirstProbes = 5;

CellLayout layout_of(Vectors descriptors) {
  if (descriptors.size() >= kLeastForCells) return lay_out_cells(descriptors, kCellIterations, 0);
  CellLayout layout{
      {descriptors.values.begin(), descriptors.values.end()}, std::vector<uint32_t>(descriptors.size()), {}};
  std::iota(layout.order.begin(), layout.order.end(), 0);
  return layout;
}

/// Whether the first of `two` neighbours of `point` is near it, and far nearer than the second.
bool is_distinct(const uint8_t* point, Vectors others, const Neighbour* two) {
  static const float most_distance = 2 * 512 * std::sin(kMostAngle / 2);
  if (two[1].id == UINT32_MAX) return false;
  const auto nearest = static_cast<float>(squared_distance(point, others[two[0].id], kDescriptorSize));
  const float second = nearest + static_cast<float>(two[1].cost - two[0].cost);
  return nearest <= most_distance * most_distance && nearest < kMostRatio * kMostRatio * second;
}

}  // namespace

DescriptorIndex::DescriptorIndex(std::span<const Descriptor> descriptors)
    : layout_(layout_of(Vectors(descriptors))), index_(this->descriptors(), layout_.cells) {}

std::vector<Match> match_features(const DescriptorIndex& first, const DescriptorIndex& second) {
  const Vectors from = first.descriptors();
  const Vectors to = second.descriptors();
  const std::vector<Neighbour> forward = second.index_.nearest(from, 2, kFirstProbes);

  // Only the few features that pass the test are looked up the other way.
  std::vector<Match> passed;
  std::vector<uint8_t> targets;
  for (size_t i = 0; i < from.size(); ++i) {
    if (!is_distinct(from[i], to, &forward[2 * i])) continue;
    const uint32_t target = forward[2 * i].id;
    passed.push_back({static_cast<uint32_t>(i), target});
    targets.insert(targets.end(), to[target], to[target] + kDescriptorSize);
  }
  const std::vector<Neighbour> backward = first.index_.nearest({targets, kDescriptorSize}, 2);

  std::vector<Match> matches;
  for (size_t i = 0; i < passed.size(); ++i) {
    const auto [source, target] = passed[i];
    if (backward[2 * i].id == source && is_distinct(to[target], from, &backward[2 * i]))
      matches.push_back({first.layout_.order[source], second.layout_.order[target]});
  }
  std::ranges::sort(matches);
  return matches;
}

}  // namespace bow::colmap
