// Chains of matches, in views that are cut from one large painted wall.

#include <gmock/gmock.h>

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "bow/base/parallel.h"
#include "bow/extract/opencv.h"
#include "bow/search/classify.h"
#include "bow/search/instance/points.h"
#include "bow/search/json.h"
#include "bow/tests/search/library.h"

namespace bow {
namespace {

using Files = std::map<std::string, std::string>;

void paste(const Image& picture, Image& onto, Rect place) {
  as_mat(resized(picture, {place.width, place.height}))
      .copyTo(as_mat(onto)(cv::Rect(place.x, place.y, place.width, place.height)));
}

/// Adds unrelated photos.
Files among_others(Files files) {
  for (uint64_t seed = 100; seed < 108; ++seed)
    files["other/" + std::to_string(seed) + ".jpg"] = painted_photo(seed, {320, 240});
  return files;
}

const Result& result_for(const Answer& answer, const std::string& name) {
  const auto found =
      std::ranges::find_if(answer.results, [&](const Result& result) { return result.path.ends_with(name); });
  if (found == answer.results.end()) throw Error(name + " is not among the results");
  return *found;
}

/// The subject is clear in the near view, and a few pixels wide in the far one.
struct ZoomChain : testing::Test {
  static constexpr Rect kPlace{820, 600, 120, 90};
  static constexpr Rect kNear{480, 360, 800, 600};
  static constexpr float kFarScale = 0.2F;

  Image wall_with(const Image& picture) const {
    Image wall = resized(painted_image(1, {480, 360}), {1920, 1440});
    paste(picture, wall, kPlace);
    return wall;
  }

  Files views() const {
    return {{"near/near.jpg", encode_jpeg(cropped(wall_with(subject), kNear))},
            {"far/far.jpg", encode_jpeg(resized(wall_with(subject), {384, 288}))}};
  }

  const Image subject = painted_image(2, {200, 150});
};

TEST_F(ZoomChain, AFarViewIsConfirmedThroughANearOneAndOutlinesTheQuery) {
  for (const Files& files : {views(), among_others(views())}) {
    const Library library(files);
    EXPECT_FALSE(result_for(library.search(subject, {.no_expand = true}), "far.jpg").verdict.match);
    const Answer answer = library.search(subject);
    const Result& far = answer.results.at(1);
    ASSERT_TRUE(far.verdict.match);
    EXPECT_EQ(far.via, answer.results[0].path);
    EXPECT_GT(far.score, 0.5F);
    const std::vector<Point> truth = corners_of(kPlace);
    for (size_t i = 0; i < truth.size(); ++i) {
      const Point corner = far.verdict.outline.at(i);
      EXPECT_LT(std::hypot(corner.x - truth[i].x * kFarScale, corner.y - truth[i].y * kFarScale), 2);
    }
    EXPECT_THAT(to_json(answer), testing::HasSubstr(R"("via":")" + far.via));
    EXPECT_EQ(classify(answer).confidence, classify(library.search(subject, {.top = 1})).confidence);
  }
}

TEST_F(ZoomChain, ARegionAndAMirrorImageAreCarriedToo) {
  const Library library(among_others(views()));
  const Rect region{kPlace.x - kNear.x, kPlace.y - kNear.y, kPlace.width, kPlace.height};
  const Answer of_region = library.index->search(library.folder / "photos/near/near.jpg", {.region = region});
  EXPECT_NEAR(result_for(of_region, "far.jpg").verdict.outline.at(0).x, kPlace.x * kFarScale, 2);
  const Verdict mirrored = result_for(library.search(upright(subject, 2)), "far.jpg").verdict;
  EXPECT_TRUE(mirrored.via && mirrored.transform.mirrored);
  EXPECT_NEAR(mirrored.outline.at(1).x, kPlace.x * kFarScale, 2);
}

TEST_F(ZoomChain, TheSamePlaceWithoutTheSubjectIsNoMatch) {
  Image blank({8, 8}, 3);
  as_mat(blank) = cv::Scalar::all(128);
  Files files = among_others(views());
  files["swapped.jpg"] = encode_jpeg(cropped(wall_with(painted_image(3, {200, 150})), kNear));
  files["blank.jpg"] = encode_jpeg(cropped(wall_with(blank), {500, 370, 800, 600}));
  files["beside.jpg"] = encode_jpeg(cropped(wall_with(subject), {200, 360, 600, 600}));
  const Answer answer = Library(files).search(subject, {.top = 20});
  for (const std::string name : {"swapped.jpg", "blank.jpg", "beside.jpg"})
    EXPECT_LT(result_for(answer, name).score, 0.2F) << name;
  EXPECT_TRUE(result_for(answer, "far.jpg").verdict.match);
}

TEST(MatchGraph, ACollageDoesNotLeadToItsOtherPictures) {
  Image collage({640, 240}, 3);
  Files files;
  for (int i = 0; i < 2; ++i) paste(painted_image(i, {320, 240}), collage, {320 * i, 0, 320, 240});
  files["collage.jpg"] = encode_jpeg(collage);
  for (int i = 0; i < 10; ++i)
    files["neighbour" + std::to_string(i) + ".jpg"] =
        encode_jpeg(cropped(painted_image(1, {320, 240}), {i, i, 300, 220}));
  for (uint64_t seed = 10; seed < 30; ++seed)
    files[std::to_string(seed) + ".jpg"] = painted_photo(seed, {320, 240});
  const Library library(files);
  // The query's wide margin covers the neighbour once it is laid on the collage.
  Image query = painted_image(50, {960, 480});
  paste(painted_image(0, {320, 240}), query, {100, 100, 320, 240});
  const Answer walked = library.search(query, {.top = 40});
  const Answer plain = library.search(query, {.top = 40, .no_expand = true});
  EXPECT_TRUE(result_for(walked, "collage.jpg").verdict.match);
  for (int i = 0; i < 10; ++i) {
    const std::string name = "neighbour" + std::to_string(i) + ".jpg";
    EXPECT_FALSE(result_for(walked, name).verdict.match);
    EXPECT_LT(result_for(walked, name).score, result_for(plain, name).score + 0.05F);
  }
}

TEST(MatchGraph, FewerResultsAreAPrefixOfMoreOnAnyNumberOfThreads) {
  // Each view is a fifth smaller than the last, around the same point.
  const Image wall = resized(painted_image(1, {600, 450}), {1800, 1350});
  Files files;
  for (int i = 0, width = 1800; i < 12; ++i, width = width * 4 / 5) {
    const Rect view{900 - width / 2, 675 - width * 3 / 8, width, width * 3 / 4};
    files[std::to_string(i) + ".jpg"] = encode_jpeg(resized(cropped(wall, view), {200, 150}));
  }
  const Library library(among_others(files));
  const Image query = cropped(wall, {820, 615, 160, 120});
  Answer whole = library.search(query, {.top = 20});
  ASSERT_TRUE(std::ranges::any_of(whole.results,
                                  [](const Result& result) { return result.verdict.via.has_value(); }));
  for (size_t top = 19; top > 0; --top) {
    whole.results.pop_back();
    with_threads(1 + top % 2,
                 [&] { EXPECT_EQ(to_json(library.search(query, {.top = top})), to_json(whole)) << top; });
  }
}

TEST(ColourPoints, CountLessWhenTheMatchesHaveOtherColours) {
  Files files = among_others({});
  files["a.jpg"] = painted_photo(1);
  files["b.jpg"] = encode_jpeg(to_grey(painted_image(1)));
  const Library library(files);
  const Snapshot& snapshot = snapshot_of(*library.index);
  const ItemId same = library.index->photos()[0].second;
  const ItemId grey = library.index->photos()[1].second;
  const auto points_after = [&](ItemId match) {
    ColourPoints colour(snapshot, snapshot.appearance(same));
    std::vector<Ranked> pool;
    for (const auto& photo : library.index->photos()) pool.push_back({photo.second, 0, {}, {}});
    colour.add_to(pool);
    colour.calibrate(std::vector<Ranked>(3, {match, 0, {}, {}}));
    return colour(same);
  };
  EXPECT_GT(points_after(same), 8);
  EXPECT_LT(points_after(grey), 1);
}

}  // namespace
}  // namespace bow
