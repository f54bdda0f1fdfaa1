#include "bow/search/pairing/name_groups.h"

#include <algorithm>

namespace bow {

NameGroups sorted_groups(NamesByPart&& parts) {
  NameGroups sorted;
  for (auto& [part, names] : parts) {
    if (names.size() == 1) {
      sorted.alone.push_back(std::move(names[0]));
    } else {
      sorted.groups.push_back(std::move(names));
    }
  }
  std::ranges::sort(sorted.alone);
  std::ranges::sort(sorted.groups, [](const auto& a, const auto& b) {
    return a.size() != b.size() ? a.size() > b.size() : a < b;
  });
  return sorted;
}

}  // namespace bow
