#include "bow/extract/decode.h"

#include <dlfcn.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <thread>
#include <vips/vips8>

#include "bow/base/error.h"
#include "bow/base/io/bytes.h"
#include "bow/extract/analyse.h"
#include "bow/extract/encode.h"
#include "bow/extract/formats/refusal.h"
#include "bow/extract/media/provenance.h"
#include "bow/extract/modules/photo/rendering.h"
#include "bow/tests/support/sample_photos.h"

namespace bow {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<uint8_t> decoded_pixels(std::string_view bytes) { return decode(bytes, 1024).image.pixels; }

/// The message of what `work` throws, after its kind.
template <class Work>
std::string refusal_by(const Work& work) {
  try {
    work();
  } catch (const UnreadablePhoto& error) {
    return "unreadable: "s + error.what();
  } catch (const PhotoError& error) {
    return "bad: "s + error.what();
  }
  return "";
}

std::string refusal_of(std::string_view bytes) {
  return refusal_by([&] { decode(bytes, 1024); });
}

std::string progressive_jpeg(const Image& image) {
  const std::string png = encode_png(image);
  VipsBlob* blob =
      vips::VImage::new_from_buffer(png, "").jpegsave_buffer(vips::VImage::option()->set("interlace", true));
  std::string bytes(static_cast<const char*>(VIPS_AREA(blob)->data), VIPS_AREA(blob)->length);
  vips_area_unref(VIPS_AREA(blob));
  return bytes;
}

/// A TIFF of one directory, followed by `data` at offset 256. An entry is a tag, a type, a count, and a value
/// or its offset.
std::string tiff_of(const std::vector<std::array<uint32_t, 4>>& entries, std::string_view data) {
  std::string tiff = "II*\0\x08\0\0\0"s;
  tiff += bytes_of_value(static_cast<uint16_t>(entries.size()));
  for (const auto& [tag, type, count, value] : entries)
    tiff += bytes_of(std::array{type << 16 | tag, count, value});
  tiff.resize(256);
  return tiff.append(data);
}

TEST(Exif, IsReadWholeFromAnyFormat) {
  const std::string block =
      "Exif\0\0"s + tiff_of({{271, 2, 4, 'B' | 'o' << 8 | 'w' << 16}, {272, 2, 12, 264}, {282, 5, 1, 256}},
                            "\x23\0\0\0\x0a\0\0\0Phone (2nd)\0"s);
  const size_t length = block.size() + 2;
  std::string jpeg = painted_photo(1);
  jpeg.insert(2, "\xff\xe1"s + static_cast<char>(length >> 8) + static_cast<char>(length) + block);
  EXPECT_EQ(metadata_of(jpeg).exif,
            (ExifTags{{"Make", "Bow"}, {"Model", "Phone (2nd)"}, {"XResolution", "35/10"}}));
  EXPECT_TRUE(provenance_of(jpeg).has_camera_data);
  EXPECT_FALSE(provenance_of(painted_photo(1)).has_camera_data);

  const std::string png = encode_png(painted_image(1));  // this starts libvips
  EXPECT_FALSE(provenance_of(png).has_camera_data);
  for (const char* suffix : {".png", ".webp"}) {
    void* bytes = nullptr;
    size_t size = 0;
    vips::VImage::new_from_buffer(jpeg, "").copy_memory().write_to_buffer(suffix, &bytes, &size);
    EXPECT_EQ(metadata_of({static_cast<const char*>(bytes), size}).exif["Make"], "Bow") << suffix;
    g_free(bytes);
  }
}

TEST(Decode, ReadsEveryKindOfPnm) {
  EXPECT_THAT(decoded_pixels("P1 3 2\n010\n1 1 0"), ElementsAre(255, 0, 255, 0, 0, 255));
  EXPECT_THAT(decoded_pixels("P2#a\n#b\r3#c\n1\n\n#d\n15\n0 #e\n5 15"), ElementsAre(0, 85, 255));
  EXPECT_THAT(decoded_pixels("P3 1 1 1000 1000 0 200"), ElementsAre(255, 0, 51));
  EXPECT_THAT(decoded_pixels("P4 3 2\n\x40\xc0"), ElementsAre(255, 0, 255, 0, 0, 255));
  EXPECT_THAT(decoded_pixels("P5 3 1 255#a\n#\n "), ElementsAre('#', '\n', ' '));
  EXPECT_THAT(decoded_pixels("P6 1 1 510\n\x01\xfe\0\0\0\x64"s), ElementsAre(255, 0, 50));
}

TEST(Decode, RefusesABrokenPnm) {
  for (const char* file : {"P5 2 2 255\nabc", "P5 2 2", "P5 0 1 255\na", "P5 1 1 0\na", "P5 -1 1 255\na",
                           "P2 2 2 255\n100 200 100", "P2 2 1 255\n1 x", "P6 9999999 9999999 65535\na"})
    EXPECT_THAT(refusal_of(file), HasSubstr("bad: it is cut off or damaged")) << file;
}

TEST(Decode, TakesAJpegThatLacksItsEndMarkerAndNoMore) {
  const Image image = painted_image(1, {64, 48});
  for (const std::string& whole : {encode_jpeg(image), progressive_jpeg(image)}) {
    const std::vector<uint8_t> pixels = decoded_pixels(whole);
    for (const size_t cut : {1, 2}) EXPECT_EQ(decoded_pixels(whole.substr(0, whole.size() - cut)), pixels);
    for (size_t size = 2; size < whole.size() - 3; ++size)
      ASSERT_THAT(refusal_of(whole.substr(0, size)), HasSubstr("bad: it is cut off")) << size;
  }
}

TEST(Decode, GivesThePixelsOfAJpegAsLibvipsDoes) {
  const std::string jpeg = encode_jpeg(painted_image(4, {403, 301}));
  for (const int shrink : {1, 2, 4, 8}) {
    const vips::VImage expected =
        vips::VImage::new_from_buffer(jpeg, "", vips::VImage::option()->set("shrink", shrink)).copy_memory();
    const auto* first = static_cast<const uint8_t*>(expected.data());
    const Image found = decode(jpeg, expected.width()).image;
    ASSERT_EQ(found.size(), (Size{expected.width(), expected.height()}));
    EXPECT_TRUE(std::equal(found.pixels.begin(), found.pixels.end(), first)) << shrink;
  }
}

TEST(Decode, ReducesAllOfALosslessJpeg) {
  // It has 64 by 64 pixels. All their differences are zero, except for a step of 64 at the lower half.
  const std::string frame = "\xff\xc3\0\x0b\x08\0\x40\0\x40\x01\x01\x11\0"s;
  const std::string codes = "\xff\xc4\0\x15\0\x01\x01"s + std::string(15, '\0') + "\x07";
  const std::string scan = "\xff\xda\0\x08\x01\x01\0\x01\0\0"s;
  const std::string half(256, '\0');
  const std::string jpeg = "\xff\xd8" + frame + codes + scan + half + "\xa0" + half + "\xff\xd9";
  if (refusal_of(jpeg).starts_with("unreadable")) GTEST_SKIP() << "this libjpeg reads no lossless JPEG";
  const std::vector<uint8_t> pixels = decode(jpeg, 16).image.pixels;
  EXPECT_EQ(pixels.front(), 128);
  EXPECT_EQ(pixels.back(), 192);
}

TEST(Decode, RefusesAJpegOfEndlessScans) {
  std::string jpeg = progressive_jpeg(painted_image(1, {64, 48}));
  const size_t start = jpeg.rfind("\xff\xda");
  const std::string last_scan = jpeg.substr(start, jpeg.size() - 2 - start);
  for (int i = 0; i < 600; ++i) jpeg.insert(start, last_scan);
  EXPECT_THAT(refusal_of(jpeg), HasSubstr("too many scans"));
}

TEST(Decode, ReadsABmpByItsHeaderAndTellsACutFromARareKind) {
  // Two pixels at 600 dots an inch. The size of the file is left at zero, as some programs leave it.
  const auto bmp_of = [](int bits) {
    std::string bmp = "BM";
    for (const int32_t field : {0, 0, 54, 40, 2, 1, bits << 16 | 1, 0, 0, 23622, 23622, 0, 0})
      bmp += bytes_of_value(field);
    return bmp + "\0\0\xff\xff\0\0\0\0"s;
  };
  EXPECT_THAT(decoded_pixels(bmp_of(24)), ElementsAre(255, 0, 0, 0, 0, 255));
  EXPECT_EQ(decode(bmp_of(24), 64).origin, Origin::kFineScan);
  EXPECT_THAT(refusal_of(bmp_of(24).substr(0, 58)), HasSubstr("bad: it is cut off"));
  EXPECT_THAT(refusal_of(bmp_of(2)), HasSubstr("unreadable: bow cannot decode this variant"));
}

TEST(Decode, KeepsTheTransparencyOfABmpInAnyOrderOfChannels) {
  for (const uint32_t red : {0xffU, 0xff0000U}) {
    // An opaque black pixel and a transparent one, after the masks of red, green, blue and alpha.
    std::string bmp = "BM";
    bmp += bytes_of(std::array<uint32_t, 13>{0, 0, 70, 56, 2, 1, 32 << 16 | 1, 3});
    bmp += bytes_of(std::array<uint32_t, 6>{red, 0xff00, red ^ 0xff00ff, 0xff000000, 0xff000000, 0});
    EXPECT_THAT(decoded_pixels(bmp), ElementsAre(0, 0, 0, 255, 255, 255)) << red;
  }
}

TEST(Decode, DevelopsARawAndLeavesTheThreadsOfOpenMp) {
  void* openmp = ::dlopen("libgomp.so.1", RTLD_LAZY);
  if (openmp == nullptr) GTEST_SKIP() << "there is no OpenMP";
  const auto threads = reinterpret_cast<int (*)()>(::dlsym(openmp, "omp_get_max_threads"));
  const auto set_threads = reinterpret_cast<void (*)(int)>(::dlsym(openmp, "omp_set_num_threads"));
  // A DNG of 64 by 64 samples, without a preview.
  const std::string dng = tiff_of({{256, 3, 1, 64},
                                   {257, 3, 1, 64},
                                   {258, 3, 1, 16},
                                   {259, 3, 1, 1},
                                   {262, 3, 1, 32803},
                                   {273, 3, 1, 256},
                                   {277, 3, 1, 1},
                                   {279, 3, 1, 8192},
                                   {33421, 3, 2, 0x20002},
                                   {33422, 1, 4, 0x02010100},
                                   {50706, 1, 4, 0x401}},
                                  std::string(8192, '\x40'));
  const int before = threads();
  set_threads(3);
  check_pictures("a.dng", dng);
  EXPECT_EQ(threads(), 3);
  set_threads(before);
}

/// Vertical stripes of ink on transparency.
std::string stripes_of(uint8_t ink) {
  Image image({40, 40}, 4);
  for (size_t at = 0; at < image.pixels.size(); ++at) image.pixels[at] = at % 4 < 3 ? ink : at / 16 % 2 * 255;
  return encode_png(image);
}

TEST(Decode, LaysADrawingOnTheBackgroundThatShowsIt) {
  for (const int ink : {0, 60, 128}) EXPECT_EQ(decoded_pixels(stripes_of(ink))[0], 255) << ink;
  for (const int ink : {200, 255}) EXPECT_EQ(decoded_pixels(stripes_of(ink))[0], 0) << ink;
}

TEST(Decode, LaysALightCutOutOnWhite) {
  const Image grey = to_grey(painted_image(2));
  Image cut_out(grey.size(), 2);
  for (size_t at = 0; at < grey.pixels.size(); ++at) {
    cut_out.pixels[2 * at] = 128 + grey.pixels[at] / 2;
    cut_out.pixels[2 * at + 1] = at % grey.width < 20 ? 0 : 255;
  }
  EXPECT_EQ(decoded_pixels(encode_png(cut_out))[0], 255);
}

TEST(Rendering, StretchesOnlySamplesThatDoNotFillTheirScale) {
  const Rendering nominal{.white = 65535, .opaque = 65535};
  const auto fitted = [&](float low, float high, size_t marks = 0, float mark = 0) {
    PixelSample sample;
    for (int i = 0; i <= 5000; ++i) sample.values.push_back(low + (high - low) * i / 5000);
    sample.values.insert(sample.values.end(), marks, mark);
    return fitted_rendering(nominal, sample, VIPS_FORMAT_USHORT);
  };
  EXPECT_EQ(fitted(3000, 30000), nominal);
  EXPECT_EQ(fitted(900, 900), nominal);
  for (const Rendering& stretched :
       {fitted(9000, 10000), fitted(9000, 10000, 3, 65535), fitted(9000, 10000, 9000, 0)}) {
    EXPECT_NEAR(stretched.black, 9000, 5);
    EXPECT_NEAR(stretched.white, 10000, 5);
  }
}

TEST(Decode, GivesEachThreadTheReasonOfItsOwnPhoto) {
  const std::string jpeg = painted_photo(3);
  const std::vector<std::string> files = {jpeg.substr(0, jpeg.size() / 2), "II*\0\xff\xff\0\0"s, "GIF89a",
                                          jpeg};
  std::vector<std::string> alone;
  alone.reserve(files.size());
  for (const std::string& file : files) alone.push_back(refusal_of(file));
  EXPECT_THAT(alone, ElementsAre(HasSubstr("Premature end"), HasSubstr("TIFF"), HasSubstr("gifload"), ""));
  std::vector<std::jthread> threads;
  for (size_t i = 0; i < files.size(); ++i) {
    threads.emplace_back([&, i] {
      for (int round = 0; round < 100; ++round) ASSERT_EQ(refusal_of(files[i]), alone[i]);
    });
  }
}

TEST(Decode, DoesNotCallAMissingCodecDamage) {
  for (const char* reason : {"heif: Unsupported feature: Unsupported codec (4.3000)",
                             "tiff: LERC compression support is not configured"})
    EXPECT_THAT(refusal_by([&] { refuse_photo({reason, false}, 0); }), HasSubstr("unreadable: "));
}

/// Exits with 0 if analysing the photo, with 30 MB of address space to spare, names the lack of memory.
[[noreturn]] void analyse_in_little_memory(const PhotoInput& photo, const AnalysisOptions& options) {
  analyse(std::string_view(painted_photo(1)), {});  // starts the threads
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * ::getpagesize() + (30 << 20), RLIM_INFINITY};
  ::setrlimit(RLIMIT_AS, &limit);
  const std::string refusal = refusal_by([&] { analyse(photo, options); });
  std::fputs(refusal.c_str(), stderr);
  std::_Exit(refusal.starts_with("unreadable: there is not enough memory") ? 0 : 1);
}

TEST(DecodeDeathTest, NamesALackOfMemory) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot run in a limited address space";
#endif
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Image large({9000, 9000}, 1);
  EXPECT_EXIT(analyse_in_little_memory(std::string_view(progressive_jpeg(large)), {}),
              testing::ExitedWithCode(0), "");
  AnalysisOptions whole;
  whole.extractor.max_side = 9000;
  EXPECT_EXIT(analyse_in_little_memory(std::cref(large), whole), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace bow
