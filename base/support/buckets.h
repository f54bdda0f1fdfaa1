#pragma once

#include <bit>
#include <cstdint>
#include <functional>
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

/// A radix sort: the indices of `keys` in ascending order of those, and of themselves where keys tie.
inline std::vector<uint32_t> order_of(std::span<const uint32_t> keys) {
  constexpr int kDigitBits = 11;
  constexpr uint32_t kDigits = 1U << kDigitBits;
  const uint32_t used_bits = std::accumulate(keys.begin(), keys.end(), 0U, std::bit_or());
  std::vector<uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  for (int shift = 0; shift < 32 && used_bits >> shift != 0; shift += kDigitBits) {
    Buckets pass(keys.size(), kDigits, [&](size_t i) { return (keys[order[i]] >> shift) % kDigits; });
    for (uint32_t& member : pass.members) member = order[member];
    order = std::move(pass.members);
  }
  return order;
}

/// The indices below `count` in descending order of a value, which is not negative.
template <class ValueOf>
std::vector<uint32_t> descending_order(size_t count, const ValueOf& value_of) {
  std::vector<uint32_t> keys(count);
  for (size_t i = 0; i < count; ++i) keys[i] = ~std::bit_cast<uint32_t>(float{value_of(i)});
  return order_of(keys);
}

/// The values at the indices in `order`.
template <class Values>
auto picked(const Values& values, std::span<const uint32_t> order) {
  std::vector<typename Values::value_type> result(order.size());
  for (size_t i = 0; i < order.size(); ++i) result[i] = values[order[i]];
  return result;
}

}  // namespace bow
