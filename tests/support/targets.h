#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace bow {

/// Runs `test` once with each Highway target that is compiled in and that this CPU supports.
template <class Test>
void on_every_target(const Test& test) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace bow
