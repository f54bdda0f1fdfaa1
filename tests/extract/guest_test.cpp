// The library shares OpenCV and libvips with the program that it is linked into.

#include <gmock/gmock.h>
#include <opencv2/core.hpp>

#include <vips/vips8>

#include "bow/extract/codecs.h"
#include "bow/extract/decode.h"
#include "bow/extract/encode.h"
#include "bow/tests/invindex/workspace.h"

namespace bow {
namespace {

/// A PNG that decodes, with a warning about the checksum of a comment.
std::string png_with_a_warning() {
  using namespace std::string_literals;
  std::string png = encode_png(painted_image(7));
  return png.insert(png.find("IDAT") - 4, "\0\0\0\3tEXta\0bjunk"s);
}

/// A program with settings of its own, which are put back after the test.
class Guest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(VIPS_INIT("host"), 0);
    threads_ = cv::getNumThreads();
    concurrency_ = vips_concurrency_get();
    cache_ = vips_cache_get_max();
    cv::setNumThreads(3);
    vips_concurrency_set(5);
    vips_cache_set_max(0);  // empties it
    vips_cache_set_max(12);
    handler_ = g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING,
        [](const char*, GLogLevelFlags, const char*, void* count) { ++*static_cast<int*>(count); },
        &warnings_);
  }

  void TearDown() override {
    g_log_remove_handler("VIPS", handler_);
    vips_cache_set_max(cache_);
    vips_concurrency_set(concurrency_);
    cv::setNumThreads(threads_);
  }

  static void use_the_library() {
    const Image image = painted_image(1);
    for (const std::string& file : {encode_jpeg(image), encode_png(image), encode_png(Image({99, 99}, 4))}) {
      thumbnail_of(file, 32);
      EXPECT_THROW(decode(file.substr(0, file.size() - 40), 1024), PhotoError);
    }
    Workspace work;
    work.paint("photos/only.jpg", 1);
    work.build({"photos"});
    EXPECT_EQ(work.best_for(1), "photos/only.jpg");
  }

  int warnings_ = 0;

 private:
  int threads_ = 0;
  int concurrency_ = 0;
  int cache_ = 0;
  guint handler_ = 0;
};

TEST_F(Guest, LeavesTheSettingsOfTheHost) {
  const size_t cache_memory = vips_cache_get_max_mem();
  use_the_library();
  EXPECT_EQ(cv::getNumThreads(), 3);
  EXPECT_EQ(vips_concurrency_get(), 5);
  EXPECT_EQ(vips_cache_get_max(), 12);
  EXPECT_EQ(vips_cache_get_max_mem(), cache_memory);
  warnings_ = 0;
  g_log("VIPS", G_LOG_LEVEL_WARNING, "for the host");
  EXPECT_EQ(warnings_, 1);
}

TEST_F(Guest, LeavesTheCacheOfTheHost) {
  if (vips_version(0) > 8 || vips_version(1) > 14) GTEST_SKIP() << "this libvips cannot drop one operation";
  std::vector<vips::VImage> cached;
  for (int side = 1; side <= 10; ++side) cached.push_back(vips::VImage::black(side, side));
  const size_t memory = vips_tracked_get_mem();
  use_the_library();
  EXPECT_EQ(vips_cache_get_size(), 10);
  EXPECT_EQ(vips_tracked_get_mem(), memory);
  for (int side = 1; side <= 10; ++side)
    EXPECT_EQ(vips::VImage::black(side, side).get_image(), cached[side - 1].get_image());
}

TEST_F(Guest, ReadsNewBytesAtAnOldAddress) {
  Image image({8, 8}, 1);
  std::string file(1000, '\0');
  for (const uint8_t level : {10, 20, 30}) {
    std::ranges::fill(image.pixels, level);
    std::ranges::copy(encode_png(image), file.begin());
    EXPECT_EQ(decode(file, 64).image.pixels, image.pixels);
  }
}

TEST(QuietCodecsDeathTest, HideOnlyTheWarningsAboutOurPhotos) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto warn = [] {
    quiet_codecs();
    decode(png_with_a_warning(), 1024);
    g_log("VIPS", G_LOG_LEVEL_WARNING, "for the host");
    std::_Exit(0);
  };
  EXPECT_EXIT(warn(), testing::ExitedWithCode(0),
              testing::AllOf(testing::HasSubstr("for the host"), testing::Not(testing::HasSubstr("CRC"))));
}

}  // namespace
}  // namespace bow
