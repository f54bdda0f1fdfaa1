#include "bow/invindex/write/merge_policy.h"

#include <algorithm>
#include <bit>

namespace bow {
namespace {

constexpr size_t kFanIn = 8;
constexpr size_t kTiers = 4;  // a segment of 8^4 items or more is not merged further

size_t tier_of(const LiveSegment& part) { return (std::bit_width(part.live_items | 1) - 1) / 3; }

}  // namespace

size_t merges_ahead(std::span<const LiveSegment> parts) {
  const auto count = [&](const auto& is_due) {
    return static_cast<size_t>(std::ranges::count_if(parts, is_due));
  };
  return count([](const LiveSegment& part) { return tier_of(part) < kTiers; }) / kFanIn +
         count([](const LiveSegment& part) { return part.segment->is_format_1(); });
}

std::vector<size_t> choose_merge(std::span<const LiveSegment> parts) {
  std::array<std::vector<size_t>, kTiers> tiers;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (5 * parts[i].live_items <= 4 * parts[i].segment->size() || parts[i].segment->is_format_1())
      return {i};
    const size_t tier = tier_of(parts[i]);
    if (tier >= kTiers) continue;
    tiers[tier].push_back(i);
    if (tiers[tier].size() == kFanIn) return tiers[tier];
  }
  return {};
}

}  // namespace bow
