// As it loads, Highway 1.0 spends 4 ms on measuring its timer, for benchmarks that bow never runs. The loader
// prefers a program's own definition of a function, so the commands bring one that returns at once. This file
// is no part of the library, whose host may want the real one.

#include <cstdint>

namespace hwy::platform {

// NOLINTNEXTLINE(readability-identifier-naming)
[[gnu::visibility("default")]] uint64_t TimerResolution() { return 1; }

}  // namespace hwy::platform
