// What a match promises.

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "bow/base/support/random.h"
#include "bow/extract/decode.h"
#include "bow/extract/opencv.h"
#include "bow/search/classify.h"
#include "bow/search/pairs.h"
#include "bow/search/verify/epipole.h"
#include "bow/tests/search/library.h"
#include "bow/tests/support/property.h"

namespace bow {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr Rect kEmblem{30, 20, 120, 90};

void lay(const Image& picture, Image& page, Rect place) {
  as_mat(resized(to_rgb(picture), {place.width, place.height}))
      .copyTo(as_mat(page)(cv::Rect(place.x, place.y, place.width, place.height)));
}

/// Every letter has the same head, and its own words from a small stock.
Image letter(uint64_t seed) {
  constexpr std::array kStock = {"the ",    "account ", "of ",   "payment ", "is ", "due ",
                                 "within ", "thirty ",  "days ", "and ",     "we ", "regret "};
  Image page({600, 800}, 3);
  as_mat(page) = cv::Scalar::all(255);
  lay(painted_image(99), page, kEmblem);
  cv::putText(as_mat(page), "Harbour Savings Bank", {170, 75}, cv::FONT_HERSHEY_COMPLEX, 1, 0, 2,
              cv::LINE_AA);
  Random random(seed);
  for (int y = 170; y < 700; y += 28) {
    std::string line;
    while (line.size() < 40) line += kStock[random() % kStock.size()];
    cv::putText(as_mat(page), line, {30, y}, cv::FONT_HERSHEY_COMPLEX, 0.6, 0, 1, cv::LINE_AA);
  }
  return page;
}

Image rescanned(const Image& page) {
  Image askew(page.size(), 3);
  cv::warpAffine(as_mat(page), as_mat(askew), cv::getRotationMatrix2D({300, 400}, 1.5, 1),
                 as_mat(page).size(), cv::INTER_CUBIC, cv::BORDER_REPLICATE);
  return resized(askew, {page.width * 4 / 5, page.height * 4 / 5});
}

Image negative_of(Image image) {
  cv::bitwise_not(as_mat(image), as_mat(image));
  return image;
}

Image real_photo(std::string_view name) { return decode(read_file(sample_photo(name)), 480).image; }

/// The verdicts on the matches, by the names of their files.
std::map<std::string, Verdict> matches_of(const Answer& answer) {
  std::map<std::string, Verdict> matches;
  for (const Result& result : answer.results) {
    if (result.verdict.match) matches[fs::path(result.path).stem()] = result.verdict;
  }
  return matches;
}

TEST(Verdict, ALetterheadIsTheSubjectOnlyOfAQueryThatShowsNothingElse) {
  const Library library({{"a.jpg", encode_jpeg(letter(1))},
                         {"b.jpg", encode_jpeg(letter(2))},
                         {"c.jpg", encode_jpeg(letter(3))}});
  using testing::Key;
  EXPECT_THAT(matches_of(library.search(rescanned(letter(2)))), ElementsAre(Key("b")));
  const Answer unseen = library.search(rescanned(letter(4)));
  EXPECT_THAT(matches_of(unseen), IsEmpty());
  EXPECT_GT(unseen.results[0].verdict.inliers, 30);
  EXPECT_LT(unseen.results[0].verdict.probability, 0.5F);
  EXPECT_EQ(classify(unseen).label, std::nullopt);
  EXPECT_EQ(matches_of(library.search(painted_image(99))).size(), 3);
  EXPECT_EQ(matches_of(library.search(letter(4), {.region = kEmblem})).size(), 3);
  EXPECT_THAT(find_groups(*library.index, {}), IsEmpty());
}

TEST(Verdict, ASceneWithDepthHasSeveralPlanesAndOneOutline) {
  const Library library({{"right.jpg", encode_jpeg(real_photo("aloeR.jpg"))}});
  const Snapshot& snapshot = snapshot_of(*library.index);
  const Image left = real_photo("aloeL.jpg");
  const QueryTerms query = prepare_query(*open_pixels(left), {}, 0, snapshot, {}).variants[0].terms;
  const TentativeMatches matches = FeatureMatcher(query, snapshot.vocabulary().posting_lists())
                                       .match(snapshot.features(0), Extent(snapshot.item_size(0)));
  const TwoViewGeometry geometry = fit_planes(matches.best);
  ASSERT_GT(geometry.planes.size(), 1);
  const Homography plane = polished_map(geometry.planes[0], {});
  std::vector<FeatureMatch> off_plane;
  std::ranges::copy_if(matches.best, std::back_inserter(off_plane),
                       [&](const FeatureMatch& match) { return geometry.error_of(match, plane) > 1; });
  // The pair is rectified, so a true match stays in its row.
  const auto is_in_row = [](const FeatureMatch& match) {
    return std::abs(match.from.y - match.to.y) < 0.01F;
  };
  const std::vector<FeatureMatch> inliers = epipolar_inliers(plane, off_plane, 0.003F);
  EXPECT_GT(inliers.size(), std::ranges::count_if(off_plane, is_in_row) / 2);
  EXPECT_GT(std::ranges::count_if(inliers, is_in_row), inliers.size() * 9 / 10);
  EXPECT_EQ(matches_of(library.search(left)).at("right").outline.size(), 4);
}

TEST(Verdict, IndexingAnotherPhotoNeverWithdrawsAMatch) {
  const Image photo = real_photo("leuvenA.jpg");
  Image page = letter(1);
  lay(photo, page, {120, 300, 320, 240});
  const std::vector<Image> pictures = {photo,
                                       real_photo("leuvenB.jpg"),
                                       upright(photo, 2),
                                       upright(photo, 6),
                                       negative_of(photo),
                                       cropped(photo, {100, 80, 240, 200}),
                                       resized(photo, {96, 72}),
                                       page,
                                       letter(2),
                                       real_photo("home.jpg")};
  size_t kept = 0;
  expect_property(8, [&] {
    const Image query = decode(altered_copy(encode_jpeg(pictures[any_between(0, 7)])), 1024).image;
    const TempFolder folder;
    const Models models(folder / "models");
    std::map<std::string, Verdict> before;
    for (int step = 0; step < 6; ++step) {
      const int added = any_between(0, static_cast<int>(pictures.size()) - 1);
      folder.write("photos/" + std::to_string(step) + ".jpg", encode_jpeg(pictures[added]));
      update_index(models, {{folder / "photos"}, {}});
      const Index index(models);
      const std::map<std::string, Verdict> after = matches_of(index.search(index.query("query", query, {})));
      for (const auto& [name, verdict] : before) RC_ASSERT(after.contains(name));
      kept += before.size();
      before = after;
    }
  });
  EXPECT_GT(kept, 40);
}

TEST(Verdict, ASmallCopyRanksAboveAnotherViewWithMoreInliers) {
  const Image photo = real_photo("aloeL.jpg");
  const Library library({{"thumbnail.jpg", encode_jpeg(resized(photo, {112, 97}))},
                         {"view.jpg", encode_jpeg(real_photo("aloeR.jpg"))}});
  const Answer answer = library.search(photo);
  ASSERT_EQ(matches_of(answer).size(), 2);
  EXPECT_THAT(answer.results[0].path, testing::EndsWith("thumbnail.jpg"));
  EXPECT_LT(answer.results[0].verdict.inliers, answer.results[1].verdict.inliers);
}

TEST(Verdict, ConfidenceIsTheProbabilityOfTheLabelsSurestMatchTimesItsShare) {
  const auto result = [](const std::string& path, float probability, float evidence) {
    return Result{
        {0, 0, {}, {.match = true, .evidence = evidence, .probability = probability}, true}, path, {}};
  };
  EXPECT_FLOAT_EQ(classify({"q", {result("/a/1.jpg", 0.92F, 50), result("/a/2.jpg", 0.97F, 40)}}).confidence,
                  0.97F);
  EXPECT_FLOAT_EQ(classify({"q", {result("/a/1.jpg", 0.92F, 50), result("/b/2.jpg", 0.91F, 50)}}).confidence,
                  0.46F);
}

Image flat_image(const cv::Scalar& colour) {
  Image image({200, 150}, 3);
  as_mat(image) = colour;
  return image;
}

TEST(Verdict, APhotoWithoutFeaturesMatchesItsOwnBytesAndRanksByColour) {
  const std::string sky = encode_jpeg(flat_image({90, 140, 230}));
  const Library library({{"black.jpg", encode_jpeg(flat_image(0))},
                         {"painted.jpg", painted_photo(1)},
                         {"sky.jpg", sky},
                         {"twin.jpg", sky},
                         {"smaller.jpg", encode_jpeg(resized(flat_image({90, 140, 230}), {100, 75}))}});
  const Answer answer = library.index->search(library.folder / "photos/sky.jpg");
  EXPECT_THAT(matches_of(answer), ElementsAre(testing::Key("sky"), testing::Key("twin")));
  EXPECT_THAT(answer.results.at(2).path, testing::EndsWith("smaller.jpg"));
  EXPECT_THAT(find_groups(*library.index, {.root = library.folder / "photos"}),
              ElementsAre(ElementsAre("sky.jpg", "twin.jpg")));
  EXPECT_THROW(library.search(flat_image(0), {.metric = Metric::kCosine}), QueryError);
}

TEST(Verdict, GroupsHoldMirrorImagesAndNegatives) {
  const Image home = real_photo("home.jpg");
  const Image player = real_photo("messi5.jpg");
  const Image fruits = real_photo("fruits.jpg");
  for (const auto& training : std::vector<std::optional<TrainOptions>>{{}, TrainOptions{.k = 200}}) {
    const Library library({{"a1.jpg", encode_jpeg(home)},
                           {"a2.jpg", encode_jpeg(upright(home, 2))},
                           {"b1.jpg", encode_jpeg(player)},
                           {"b2.jpg", encode_jpeg(negative_of(player))},
                           {"c1.jpg", encode_jpeg(fruits)},
                           {"c2.jpg", encode_jpeg(negative_of(upright(fruits, 2)))}},
                          training);
    EXPECT_THAT(find_groups(*library.index, {.root = library.folder / "photos"}),
                UnorderedElementsAre(ElementsAre("a1.jpg", "a2.jpg"), ElementsAre("b1.jpg", "b2.jpg"),
                                     ElementsAre("c1.jpg", "c2.jpg")));
  }
}

}  // namespace
}  // namespace bow
