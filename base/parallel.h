#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "bow/base/api.h"

namespace bow {

/// Limits the number of threads for all work in this process. Zero means one for each core, or as many as
/// a container's CPU quota pays for.
BOW_API void limit_threads(size_t threads);

BOW_API size_t thread_count();

/// How many threads a parallel loop would get here, given the limits that the calls below may have set.
size_t usable_threads();

/// How many threads a codec may start beside this one, if the user has asked for fewer than the default. A
/// job of a parallel loop has none to spare, since the other threads have jobs of their own.
std::optional<size_t> spare_threads();

/// Calls `work` on this thread, and limits its parallel loops to `threads` threads. Zero adds no limit.
BOW_API void with_threads(size_t threads, const std::function<void()>& work);

/// For a caller with up to thread_count() threads of its own: runs `work` so that those threads, and the ones
/// that help with their parallel loops, stay within the limit together. Set the limit first.
BOW_API void run_within_thread_limit(const std::function<void()>& work);

/// Calls `work(i)` for every i below `count`, and rethrows the first exception.
BOW_API void parallel_for(size_t count, const std::function<void(size_t)>& work);

/// Calls `work(begin, end)` on consecutive ranges of `run` indices. The ranges do not depend on the thread
/// count.
BOW_API void parallel_runs(size_t count, size_t run, const std::function<void(size_t, size_t)>& work);

/// Calls `work` on this thread, and a short `side_job` on another thread if one is free, or else afterwards.
/// Unlike a job of a parallel loop, `work` keeps the spare_threads() of its caller.
void run_with_side_job(const std::function<void()>& work, const std::function<void()>& side_job);

/// The final part of a job. These parts run one at a time, in the order of the jobs.
using Finish = std::function<void()>;

/// Runs `work(i)` in parallel, then calls the returned functions serially and in order. Once `stop` returns
/// true no new job starts; those under way still finish.
BOW_API void parallel_ordered(size_t count, const std::function<Finish(size_t)>& work,
                              const std::function<bool()>& stop);

/// Has malloc keep freed memory, and puts the next part of this thread's heap on huge pages. That halves the
/// page faults of a first search. The library never calls it: it is for a program that runs little but bow.
BOW_API void prepare_heap();

}  // namespace bow
