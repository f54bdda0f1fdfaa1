#include "bow/base/bytes.h"

#include <xxhash.h>

namespace bow {

uint64_t checksum(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace bow
