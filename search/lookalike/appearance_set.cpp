#include "bow/search/lookalike/appearance_set.h"

#include <algorithm>

namespace bow {

constexpr size_t kSampleSize = 4096;

AppearanceSet::AppearanceSet(const Snapshot& snapshot, Derived derived) : derived(std::move(derived)) {
  std::vector<std::pair<uint64_t, const Appearance*>> by_checksum;
  for (const ItemId photo : snapshot.items()) {
    appearances.push_back(&snapshot.appearance(photo));
    by_checksum.emplace_back(snapshot.content(photo), appearances.back());
  }
  const auto chosen = std::span(by_checksum).first(std::min(kSampleSize, by_checksum.size()));
  std::partial_sort(by_checksum.begin(), by_checksum.begin() + std::ssize(chosen), by_checksum.end());
  for (const auto& photo : chosen) sample.push_back(photo.second);
}

}  // namespace bow
