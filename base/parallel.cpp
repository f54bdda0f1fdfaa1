#include "bow/base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>

#include "bow/base/os/cpu.h"

namespace bow {
namespace {

std::atomic<size_t> thread_limit = 0;

std::atomic<size_t> callers = 0;  // the threads now inside run_within_thread_limit
thread_local bool is_caller = false;

/// Once callers occupy more than half of the cores, splitting their loops among threads only adds overhead.
bool should_run_serially() { return thread_count() == 1 || (is_caller && 2 * callers > thread_count()); }

size_t core_count() {
  static const auto cores = static_cast<size_t>(tbb::info::default_concurrency());
  return cores;
}

size_t default_threads() {
  static const size_t threads = std::min(core_count(), cpu_quota().value_or(SIZE_MAX));
  return threads;
}

size_t allowed_threads() { return std::min<size_t>(thread_count(), tbb::this_task_arena::max_concurrency()); }

/// Runs a parallel loop. Isolation stops a waiting thread from stealing an outer job that needs a lock or a
/// buffer it already holds.
void run_loop(const std::function<void()>& loop) {
  const auto isolated = [&] { tbb::this_task_arena::isolate(loop); };
  if (thread_limit != 0 || tbb::this_task_arena::max_concurrency() <= static_cast<int>(default_threads()))
    return isolated();
  // oneTBB knows nothing of a CPU quota.
  static tbb::task_arena within_quota(static_cast<int>(default_threads()));
  within_quota.execute(isolated);
}

// Enough to keep the other threads busy while one job is slow, or its Finish writes a segment.
constexpr size_t kJobsInFlightPerThread = 64;

}  // namespace

void limit_threads(size_t threads) {
  static std::mutex mutex;
  static std::optional<tbb::global_control> control;
  const std::lock_guard lock(mutex);
  thread_limit = threads;
  control.reset();
  if (threads > 0) control.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

size_t thread_count() {
  const size_t limit = thread_limit;
  return limit == 0 ? default_threads() : std::min(limit, core_count());
}

size_t usable_threads() { return should_run_serially() ? 1 : allowed_threads(); }

std::optional<size_t> spare_threads() {
  if (allowed_threads() >= default_threads()) return std::nullopt;
  const bool is_one_of_many_jobs = tbb::task::current_context() != nullptr || is_caller;
  return is_one_of_many_jobs ? 0 : allowed_threads() - 1;
}

void with_threads(size_t threads, const std::function<void()>& work) {
  if (threads == 0 || threads >= thread_count()) return work();
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

void run_within_thread_limit(const std::function<void()>& work) {
  struct Caller {
    Caller() { ++callers, is_caller = true; }
    ~Caller() { --callers, is_caller = false; }
  } const caller;
  if (should_run_serially()) return work();
  static tbb::task_arena arena(static_cast<int>(thread_count()));
  arena.execute(work);
}

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  if (count <= 1 || should_run_serially()) {
    for (size_t i = 0; i < count; ++i) work(i);
    return;
  }
  run_loop([&] { tbb::parallel_for(size_t{0}, count, work); });
}

void parallel_runs(size_t count, size_t run, const std::function<void(size_t, size_t)>& work) {
  parallel_for((count + run - 1) / run, [&](size_t i) { work(i * run, std::min(count, (i + 1) * run)); });
}

void run_with_side_job(const std::function<void()>& work, const std::function<void()>& side_job) {
  if (should_run_serially()) {
    work();
    return side_job();
  }
  run_loop([&] {
    tbb::task_group group;  // if `work` throws, its destructor waits for the side job
    group.run(side_job);
    work();
    group.wait();
  });
}

void parallel_ordered(size_t count, const std::function<Finish(size_t)>& work,
                      const std::function<bool()>& stop) {
  if (count <= 1 || should_run_serially()) {
    for (size_t i = 0; i < count && !stop(); ++i) work(i)();
    return;
  }
  size_t next = 0;
  const auto start = [&](tbb::flow_control& flow) {
    if (next == count || stop()) flow.stop();
    return next++;
  };
  using Mode = tbb::filter_mode;
  run_loop([&] {
    tbb::parallel_pipeline(
        kJobsInFlightPerThread * thread_count(),
        tbb::make_filter<void, size_t>(Mode::serial_in_order, start) &
            tbb::make_filter<size_t, Finish>(Mode::parallel, work) &
            tbb::make_filter<Finish, void>(Mode::serial_in_order, [](const Finish& finish) { finish(); }));
  });
}

}  // namespace bow
