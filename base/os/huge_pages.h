#pragma once

#include <sys/mman.h>

#include <memory>
#include <string_view>
#include <vector>

namespace bow {

constexpr size_t kHugePageBytes = size_t{2} << 20;

/// Asks for huge pages for this memory or mapped file. Random reads then miss the TLB far less often, and
/// touching all of it takes far fewer page faults.
inline void prefer_huge_pages(std::string_view memory) {
  void* start = const_cast<char*>(memory.data());
  size_t bytes = memory.size();
  if (std::align(kHugePageBytes, kHugePageBytes, start, bytes) != nullptr)
    ::madvise(start, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
}

/// Empties `values` and reserves room on huge pages, if the system grants them.
template <class T>
void reserve_on_huge_pages(std::vector<T>& values, size_t count) {
  values = std::vector<T>();
  values.reserve(count);
  prefer_huge_pages({reinterpret_cast<const char*>(values.data()), count * sizeof(T)});
}

}  // namespace bow
