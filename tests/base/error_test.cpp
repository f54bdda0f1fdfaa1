#include <gtest/gtest.h>

#include "bow/base/error.h"
#include "bow/base/support/wording.h"

namespace bow {
namespace {

TEST(Error, EachInterfaceGetsItsOwnWordingAndFileNamesStayAsTheyAre) {
  const Error error(worded("{} needs --max-side", "--odd bow-train {}.jpg"), worded("run bow-build-index"));
  EXPECT_EQ(error.cause().in(Interface::kCommand), "--odd bow-train {}.jpg needs --max-side");
  EXPECT_EQ(error.cause().in(Interface::kPython), "--odd bow-train {}.jpg needs `max_side`");
  EXPECT_EQ(error.remedy().in(Interface::kPython), "run Index.add()");
  EXPECT_STREQ(error.what(), "--odd bow-train {}.jpg needs `max-side`; run bow-build-index");
  EXPECT_STREQ(Error("no remedy").what(), "no remedy");
}

}  // namespace
}  // namespace bow
