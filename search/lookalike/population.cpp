#include "bow/search/lookalike/population.h"

#include <algorithm>

namespace bow {

constexpr size_t kSampleSize = 4096;

Population::Population(const Snapshot& snapshot) {
  std::vector<std::pair<uint64_t, const Appearance*>> by_checksum;
  for (const PhotoId photo : snapshot.photos()) {
    appearances.push_back(&snapshot.appearance(photo));
    by_checksum.emplace_back(snapshot.identity(photo).content, appearances.back());
  }
  std::ranges::sort(by_checksum);
  for (size_t i = 0; i < std::min(kSampleSize, by_checksum.size()); ++i)
    sample.push_back(by_checksum[i].second);
}

}  // namespace bow
