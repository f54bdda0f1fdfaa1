#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace bow {

/// Empties `values` and reserves room on huge pages, if the system grants them. Random reads then miss the
/// TLB far less often, and filling the memory takes 1/512 as many page faults.
template <class T>
void reserve_on_huge_pages(std::vector<T>& values, size_t count) {
  constexpr size_t kHugePage = size_t{2} << 20;
  values = std::vector<T>();
  values.reserve(count);
  void* start = values.data();
  size_t bytes = count * sizeof(T);
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    ::madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace bow
