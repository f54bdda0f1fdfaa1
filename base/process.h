#pragma once

// Settings of the whole process. The library never makes them by itself: they are for a program that runs
// little but bow.

#include "bow/base/api.h"

namespace bow {

/// Has malloc keep freed memory, and puts the next part of this thread's heap on huge pages. That halves the
/// page faults of a first search.
BOW_API void prepare_heap();

}  // namespace bow
