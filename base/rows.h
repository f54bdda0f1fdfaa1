#pragma once

#include <cstddef>
#include <span>

namespace bow {

/// A view of vectors of one length, one after the other.
template <class T>
struct Rows {
  std::span<const T> values;
  size_t length = 0;

  size_t size() const { return values.size() / length; }
  std::span<const T> operator[](size_t row) const { return values.subspan(row * length, length); }
  Rows slice(size_t begin, size_t end) const {
    return {values.subspan(begin * length, (end - begin) * length), length};
  }
};

}  // namespace bow
