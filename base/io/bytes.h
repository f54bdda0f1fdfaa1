#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace bow {

static_assert(std::endian::native == std::endian::little, "stored data is little-endian and mapped as it is");

/// The memory of a contiguous range.
template <class Range>
std::string_view bytes_of(const Range& range) {
  return {reinterpret_cast<const char*>(std::data(range)), std::size(range) * sizeof(*std::data(range))};
}

template <class T>
std::string_view bytes_of_value(const T& value) {
  return bytes_of(std::span(&value, 1));
}

/// XXH3, 64 bits.
uint64_t checksum(std::string_view bytes, uint64_t seed = 0);

/// The checksum of all that `next` returns, until it returns nothing.
uint64_t checksum_of_pieces(const std::function<std::string_view()>& next);

}  // namespace bow
