#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace bow {

/// Holds a RapidCheck property on `cases` inputs, the same ones in every run.
template <class Property>
void expect_property(int cases, const Property& property) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = cases;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

/// A number from `least` to `most`.
inline int any_between(int least, int most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

}  // namespace bow
