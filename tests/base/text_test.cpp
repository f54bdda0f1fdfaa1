#include "bow/base/text.h"

#include <gtest/gtest.h>

namespace bow {

TEST(Text, ControlCharactersAndInvalidBytesStayOnOneLine) {
  EXPECT_EQ(printable("new\nline \x1b[31m caf\xe9 照片"), "new\\x0aline \\x1b[31m caf\\xe9 照片");
}

TEST(Text, MarkupStaysText) {
  EXPECT_EQ(html_escaped("<b a=\"'\">&"), "&lt;b a=&quot;&apos;&quot;&gt;&amp;");
}

}  // namespace bow
