#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace bow {

/// A counting sort: the indices below `count`, grouped by a small key and ascending within each group.
struct Buckets {
  template <class KeyOf>
  Buckets(size_t count, size_t keys, const KeyOf& key_of) : starts(keys + 1), members(count) {
    for (size_t i = 0; i < count; ++i) ++starts[key_of(i)];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (size_t i = count; i-- > 0;) members[--starts[key_of(i)]] = static_cast<uint32_t>(i);
  }

  std::span<const uint32_t> operator[](size_t key) const {
    return {members.data() + starts[key], members.data() + starts[key + 1]};
  }

  std::vector<uint32_t> starts;
  std::vector<uint32_t> members;
};

}  // namespace bow
