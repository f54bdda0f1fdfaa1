#include "bow/invindex/merge_policy.h"

#include <bit>

namespace bow {

std::vector<size_t> choose_merge(std::span<const Part> parts) {
  constexpr size_t kFanIn = 8;
  constexpr size_t kTiers = 4;  // from 8^4 photos on, a part is large enough
  std::array<std::vector<size_t>, kTiers> tiers;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (5 * parts[i].live() <= 4 * parts[i].segment->size()) return {i};
    const size_t tier = (std::bit_width(parts[i].live()) - 1) / 3;
    if (tier >= kTiers) continue;
    tiers[tier].push_back(i);
    if (tiers[tier].size() == kFanIn) return tiers[tier];
  }
  return {};
}

}  // namespace bow
