#include "bow/extract/media/tiles.h"

#include <gmock/gmock.h>

#include "bow/search/verify/polygon.h"
#include "bow/tests/search/library.h"
#include "bow/tests/support/property.h"

namespace bow {
namespace {

Image blank_sheet(Size size) {
  Image sheet(size, 3);
  std::ranges::fill(sheet.pixels, 230);
  return sheet;
}

void lay_on(Image& sheet, const Image& picture, int x, int y) {
  for (int row = 0; row < picture.height; ++row)
    std::copy_n(picture.row(row), picture.row_bytes(), sheet.row(y + row) + ptrdiff_t{3} * x);
}

bool lies_at(std::span<const Point> corners, Rect area, float slack) {
  return std::ranges::equal(corners, corners_of(area),
                            [&](Point a, Point b) { return squared_gap(a, b) < slack * slack; });
}

TEST(Tiles, OnlyLargeAndLongPicturesHaveThem) {
  for (const PictureHeader& ordinary : {PictureHeader{{4032, 3024}},
                                        {{1080, 2400}},
                                        {{8160, 6120}, Origin::kCamera},
                                        {{4961, 7016}, Origin::kFineScan},
                                        {{2000, 100}}})
    EXPECT_THAT(tiles_of(ordinary), testing::IsEmpty());
  for (const PictureHeader& large : {PictureHeader{{6000, 8000}},
                                     {{6000, 8000}, Origin::kFineScan},
                                     {{800, 20000}},
                                     {{16000, 3000}, Origin::kCamera}})
    EXPECT_GT(tiles_of(large).size(), 4);
}

TEST(Tiles, AreFewAndHoldEverySmallPartWhole) {
  expect_property(200, [] {
    const int width = any_between(1, 60000);
    const Size size{width,
                    any_between(1, static_cast<int>(std::min<size_t>(200'000, kMaxPhotoPixels / width)))};
    const std::vector<Rect> tiles = tiles_of({size});
    RC_ASSERT(tiles.size() < size_t{400});
    if (tiles.empty()) return;
    const Size part{std::min(size.width, 160), std::min(size.height, 160)};
    const int x = any_between(0, size.width - part.width);
    const int y = any_between(0, size.height - part.height);
    RC_ASSERT(std::ranges::any_of(tiles, [&](Rect tile) {
      return tile.x <= x && tile.y <= y && x + part.width <= tile.x + tile.width &&
             y + part.height <= tile.y + tile.height;
    }));
    RC_ASSERT(tiles.back().x + tiles.back().width == size.width &&
              tiles.back().y + tiles.back().height == size.height);
  });
}

TEST(Tiles, ALongPictureIsOneResultWithAnOutlineForEachOccurrence) {
  const Image picture = painted_image(1, {240, 180});
  const Size size{600, 7000};
  Image strip = blank_sheet(size);
  // Two lie in one tile, and one where two tiles overlap.
  const std::vector<Rect> places = {{20, 100, 240, 180}, {330, 330, 240, 180}, {200, 3900, 240, 180}};
  for (const Rect place : places) lay_on(strip, picture, place.x, place.y);
  lay_on(strip, painted_image(2, {240, 180}), 100, 6700);
  const Library library({{"strip.jpg", encode_jpeg(strip)}});
  EXPECT_EQ(library.index->info().items, 1);

  const Answer answer = library.search(picture);
  ASSERT_EQ(answer.results.size(), 1);
  const Result& result = answer.results[0];
  EXPECT_EQ(result.size, size);
  ASSERT_EQ(result.outlines.size(), 3);
  for (const Rect place : places)
    EXPECT_TRUE(std::ranges::any_of(result.outlines,
                                    [&](const auto& outline) { return lies_at(outline, place, 6); }));

  const Image other = painted_image(2, {240, 180});
  const Result once = library.search(other).results.at(0);
  EXPECT_TRUE(once.outlines.empty() && lies_at(once.verdict.outline, {100, 6700, 240, 180}, 6));
  const std::vector<Correspondence> points =
      library.index->correspondences(library.index->query("", other, {}), once.photo);
  ASSERT_GT(points.size(), 20);
  EXPECT_NEAR(points[0].photo.y - points[0].query.y, 6700, 6);
  EXPECT_EQ(library.search(picture, {.features = {{Feature::kColour}}}).results.size(), 1);
}

TEST(Tiles, EachThingOnAShelfIsFoundWithItsPlaceInTheQuery) {
  std::map<std::string, std::string> files;
  std::map<std::string, Rect> places;
  Image shelf = blank_sheet({1000, 700});
  for (int i = 0; i < 12; ++i) {
    const std::string name = std::to_string(i) + ".jpg";
    const Image product = painted_image(i, {200, 180});
    files[name] = encode_jpeg(product);
    if (i % 4 == 3) continue;
    places[name] = {30 + i % 4 * 300, 20 + i / 4 * 230, 200, 180};
    lay_on(shelf, product, places[name].x, places[name].y);
  }
  for (const Result& result : Library(files).search(shelf, {.top = 12}).results) {
    const auto place = places.find(fs::path(result.path).filename());
    ASSERT_EQ(result.verdict.match, place != places.end()) << result.path;
    EXPECT_TRUE(!result.verdict.match || lies_at(result.verdict.in_query, place->second, 8)) << result.path;
  }
}

TEST(Tiles, ACrowdedShelfIsSearchedForInMoreDetail) {
  std::map<std::string, std::string> files;
  Image shelf = blank_sheet({3000, 2000});
  // Two large things tell that it is a shelf. Without tiles, the others have ten inliers at most.
  const auto place_of = [](int i) {
    return i < 2 ? Rect{100 + 1500 * i, 50, 600, 600} : Rect{i * 340 - 600, 900 + i * 90, 130, 130};
  };
  for (int i = 0; i < 10; ++i) {
    const Image product = painted_image(i, {260, 260});
    files[std::to_string(i) + ".jpg"] = encode_jpeg(product);
    lay_on(shelf, resized(product, {place_of(i).width, place_of(i).height}), place_of(i).x, place_of(i).y);
  }
  const Library library(files);
  const std::string photo = encode_jpeg(shelf);
  const SearchOptions all{.top = 20};
  for (const Answer& answer :
       {library.search(shelf, all), library.index->search(library.index->query("", photo, all))}) {
    for (const Result& result : answer.results) {
      EXPECT_TRUE(lies_at(result.verdict.in_query, place_of(std::stoi(fs::path(result.path).stem())), 15))
          << result.path;
      EXPECT_GT(result.verdict.inliers, 20);
    }
  }
}

TEST(Polygon, AClippedRectangleHasTheAreaOfTheIntersection) {
  expect_property(200, [] {
    const auto number = [](int least) { return any_between(least, 50); };
    const Rect rect{number(-50), number(-50), number(1), number(1)};
    const int across = std::min(rect.x + rect.width, 30) - std::max(rect.x, 0);
    const int down = std::min(rect.y + rect.height, 20) - std::max(rect.y, 0);
    const float area = area_of(clipped(corners_of(rect), {30, 20}));
    RC_ASSERT(std::abs(area - static_cast<float>(std::max(across, 0) * std::max(down, 0))) < 0.01F);
  });
}

}  // namespace
}  // namespace bow
