#include "bow/base/parallel.h"

#include <gtest/gtest.h>
#include <tbb/task.h>

#include "bow/base/error.h"

namespace bow {
namespace {

TEST(RunWithSideJob, LeavesTheWorkItsSpareThreads) {
  for (const size_t threads : {1, 2}) {
    with_threads(threads, [] {
      const std::optional<size_t> spare = spare_threads();
      const auto work = [&] {
        EXPECT_EQ(spare_threads(), spare);
        // Two cores have no limit that leaves a thread to spare, so this checks the cause too.
        EXPECT_EQ(tbb::task::current_context(), nullptr);
      };
      bool has_run = false;
      run_with_side_job(work, [&] { has_run = true; });
      EXPECT_TRUE(has_run);
    });
  }
}

TEST(RunWithSideJob, PassesOnTheErrorOfEither) {
  const auto fail = [] { throw Error("it failed"); };
  EXPECT_THROW(run_with_side_job(fail, [] {}), Error);
  EXPECT_THROW(run_with_side_job([] {}, fail), Error);
}

}  // namespace
}  // namespace bow
