#include "bow/base/parallel.h"

#include <malloc.h>

#include "bow/base/os/huge_pages.h"

namespace bow {

void prepare_heap() {
  constexpr int kLargestFromTheHeap = 32 << 20;
  ::mallopt(M_MMAP_THRESHOLD, kLargestFromTheHeap);
  ::mallopt(M_TRIM_THRESHOLD, 2 * kLargestFromTheHeap);
  std::vector<char> room;
  reserve_on_huge_pages(room, kLargestFromTheHeap - (2 << 20));
}

}  // namespace bow
