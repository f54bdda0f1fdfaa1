#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>

#include "bow/base/support/random.h"
#include "bow/extract/decode.h"
#include "bow/extract/encode.h"
#include "bow/extract/opencv.h"
#include "bow/invindex/format/segment_writer.h"
#include "bow/invindex/training.h"
#include "bow/search/html.h"
#include "bow/search/index_state.h"
#include "bow/search/instance/instance_search.h"
#include "bow/search/json.h"
#include "bow/search/score/colour_similarity.h"
#include "bow/search/score/item_scores.h"
#include "bow/tests/search/library.h"
#include "bow/tests/support/sample_photos.h"
#include "bow/tests/support/targets.h"
#include "bow/tests/support/temp_folder.h"

namespace bow {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

using testing::Not;

Image sample_pixels(std::string_view name) { return decode(read_file(sample_photo(name)), 2048).image; }

std::map<std::string, std::string> real_photos() {
  std::map<std::string, std::string> files;
  for (const std::string name :
       {"box_in_scene.png", "graf3.png", "leuvenA.jpg", "messi5.jpg", "baboon.jpg", "home.jpg"}) {
    files[name.substr(0, 4) + '/' + name] = read_file(sample_photo(name));
  }
  return files;
}

size_t matches_in(const Answer& answer) {
  return std::count_if(answer.results.begin(), answer.results.end(),
                       [](const Result& result) { return result.verdict.match; });
}

void expect_found(const Answer& answer, const std::string& name, const std::vector<Point>& outline = {},
                  float slack = 0) {
  EXPECT_THAT(answer.results.at(0).path, EndsWith(name));
  EXPECT_EQ(matches_in(answer), 1);
  ASSERT_TRUE(answer.results[0].verdict.match);
  for (size_t i = 0; i < outline.size(); ++i) {
    const Point corner = answer.results[0].verdict.outline.at(i);
    EXPECT_LT(std::hypot(corner.x - outline[i].x, corner.y - outline[i].y), slack) << "corner " << i;
  }
}

TEST(InstanceSearch, OtherViewsAreFoundWithEveryKindOfVocabulary) {
  // graf1's corners under the homography that comes with the photos.
  const Homography truth{{0.76285898F, -0.29922929F, 225.67123F, 0.33443473F, 1.0143901F, -76.999973F,
                          3.4663091e-4F, -1.4364524e-5F, 1}};
  for (const auto& training : std::vector<std::optional<TrainOptions>>{
           {}, TrainOptions{.k = 200}, TrainOptions{.method = Method::kForest}}) {
    const Library library(real_photos(), training);
    expect_found(library.index->search(sample_photo("graf1.png")), "graf3.png",
                 {truth({0, 0}), truth({800, 0}), truth({800, 640}), truth({0, 640})}, 15);
    expect_found(library.index->search(sample_photo("box.png")), "box_in_scene.png");
    EXPECT_EQ(classify(library.index->search(sample_photo("leuvenB.jpg"))).label, "leuv");
    EXPECT_EQ(classify(library.index->search(sample_photo("butterfly.jpg"))).label, std::nullopt);
  }
}

TEST(InstanceSearch, AlteredCopiesMatchTheirOriginal) {
  const Library library(real_photos());
  const Image original = sample_pixels("messi5.jpg");
  const std::vector<Point> whole = {{0, 0}, {548, 0}, {548, 342}, {0, 342}};
  const std::vector<Point> tenth = {{180, 60}, {353, 60}, {353, 168}, {180, 168}};
  expect_found(library.search(cropped(original, {180, 60, 173, 108})), "messi5.jpg", tenth, 3);
  expect_found(library.search(original, {.region = Rect{180, 60, 173, 108}}), "messi5.jpg", tenth, 3);
  expect_found(library.search(resized(original, {96, 60})), "messi5.jpg", whole, 12);
  expect_found(library.search(resized(original, {548, 280})), "messi5.jpg", whole, 6);
  expect_found(library.search(upright(original, 3)), "messi5.jpg", {whole[2], whole[3], whole[0], whole[1]},
               3);
  expect_found(library.search(upright(original, 2), {.mirror = true}), "messi5.jpg",
               {whole[1], whole[0], whole[3], whole[2]}, 3);
  expect_found(library.search(decode(encode_jpeg(original, 8), 1024).image), "messi5.jpg", whole, 4);
  Image dark = to_grey(original);
  for (uint8_t& pixel : dark.pixels) pixel /= 6;
  expect_found(library.search(dark), "messi5.jpg", whole, 3);
  Image wall = sample_pixels("starry_night.jpg");
  as_mat(resized(original, {274, 171})).copyTo(as_mat(wall)(cv::Rect(200, 150, 274, 171)));
  expect_found(library.search(wall), "messi5.jpg", {{-400, -300}}, 25);
}

TEST(InstanceSearch, ARegionOutsideThePhotoIsAnErrorAndOneAcrossItsEdgeIsClipped) {
  const Library library(real_photos());
  const Image image = sample_pixels("messi5.jpg");
  EXPECT_THROW(library.search(image, {.region = Rect{548, 0, 10, 10}}), QueryError);
  EXPECT_EQ(matches_in(library.search(image, {.region = Rect{5, 5, 1, 1}})), 0);
  expect_found(library.search(image, {.region = Rect{300, -50, 1'000'000'000, 300}}), "messi5.jpg",
               {{300, 0}, {548, 0}, {548, 250}}, 3);
}

TEST(InstanceSearch, EveryOneOfManyCopiesIsFound) {
  std::map<std::string, std::string> files;
  const Image original = painted_image(1);
  for (int i = 0; i < 150; ++i)
    files["copies/" + std::to_string(i) + ".jpg"] =
        encode_jpeg(cropped(original, {i % 15, i / 15, 140, 105}));
  for (int i = 0; i < 20; ++i) files["others/" + std::to_string(i) + ".jpg"] = painted_photo(2 + i);
  const Library library(files);
  EXPECT_EQ(matches_in(library.search(original, {.top = 200})), 150);
  EXPECT_EQ(matches_in(library.search(original, {.top = 200, .no_verify = true})), 0);
  const Answer others = library.search(original, {.top = 200, .under = {library.folder / "photos/others"}});
  EXPECT_EQ(others.results.size(), 20);
  EXPECT_EQ(matches_in(others), 0);
}

/// Pictures whose features repeat or lie on a line: a checkerboard, a grid of dots, a page of text, a row of
/// marks.
Image degenerate_image(int kind, int seed) {
  Image image({480, 360}, 1);
  cv::Mat canvas = as_mat(image);
  canvas = 235;
  Random random(seed);
  const int step = 18 + 5 * seed;
  for (int y = 0; y < 360; y += kind == 2 ? 18 : step) {
    std::string line;
    for (int x = 0; x < 480; x += step) {
      if (kind == 0 && (x + y) / step % 2 == 0)
        cv::rectangle(canvas, cv::Rect(x, y, step, step), 20, cv::FILLED);
      if (kind == 1) cv::circle(canvas, {x, y}, step / 4, 20, cv::FILLED, cv::LINE_AA);
      if (kind == 3 && y == 0)
        cv::circle(canvas, {x + static_cast<int>(random() % 9), 180}, 3 + static_cast<int>(random() % 4), 20,
                   cv::FILLED);
    }
    while (line.size() < 60) line += random() % 6 == 0 ? ' ' : "eeettaaoinshrdlucmfwypg"[random() % 23];
    if (kind == 2) cv::putText(canvas, line, {5, y}, cv::FONT_HERSHEY_COMPLEX, 0.5, 20, 1, cv::LINE_AA);
  }
  return image;
}

TEST(InstanceSearch, PatternsLinesAndTextMatchThemselvesAlone) {
  std::map<std::string, std::string> files = real_photos();
  for (int i = 0; i < 12; ++i)
    files["made/" + std::to_string(i) + ".jpg"] = encode_jpeg(degenerate_image(i % 4, i / 4));
  for (const auto& training : std::vector<std::optional<TrainOptions>>{{}, TrainOptions{.k = 1000}}) {
    const Library library(files, training);
    for (int i = 0; i < 12; ++i) {
      SCOPED_TRACE(i);
      const std::string path = library.folder / ("photos/made/" + std::to_string(i) + ".jpg");
      expect_found(library.index->search(path), path);
    }
    expect_found(library.search(cropped(degenerate_image(2, 1), {100, 100, 250, 180})), "/6.jpg",
                 {{100, 100}}, 3);
  }
}

TEST(InstanceSearch, ASharedLogoIsNoMatch) {
  const auto branded = [](uint64_t seed) {
    Image image = painted_image(seed, {640, 480});
    as_mat(resized(to_rgb(sample_pixels("box.png")), {90, 62}))
        .copyTo(as_mat(image)(cv::Rect(500, 400, 90, 62)));
    return image;
  };
  const Library library({{"a.jpg", encode_jpeg(branded(1))}, {"b.jpg", encode_jpeg(branded(2))}});
  expect_found(library.search(branded(2)), "b.jpg");
  EXPECT_EQ(matches_in(library.search(branded(3))), 0);
}

TEST(InstanceSearch, AWatermarkIsNoMatchButASmallThingOnABlankGroundIs) {
  const auto marked = [](Image image) {
    as_mat(resized(to_rgb(sample_pixels("box.png")), {180, 124}))
        .copyTo(as_mat(image)(cv::Rect(440, 330, 180, 124)));
    return image;
  };
  Image blank({640, 480}, 3);
  as_mat(blank) = cv::Scalar::all(255);
  const Image home = resized(sample_pixels("home.jpg"), {640, 480});
  EXPECT_EQ(matches_in(Library({{"a.jpg", encode_jpeg(marked(home))}})
                           .search(marked(resized(sample_pixels("baboon.jpg"), {640, 480})))),
            0);
  expect_found(Library({{"a.jpg", encode_jpeg(marked(blank))}}).search(resized(marked(blank), {480, 360})),
               "a.jpg");
}

TEST(InstanceSearch, FeatureMatchesAreTheSameOnEveryTarget) {
  const Vocabulary& vocabulary = *builtin_vocabulary();
  const ItemRecord item = analyse_file(painted_photo(1), vocabulary).items[0];
  const QueryTerms query = terms_of(item.features, item.size, vocabulary);
  on_every_target([&] {
    const std::vector<FeatureMatch> pairs =
        FeatureMatcher(query, vocabulary.posting_lists()).match(item.features, Extent(item.size)).best;
    EXPECT_EQ(pairs.size(), item.features.keypoints.size());
    for (const FeatureMatch& pair : pairs) ASSERT_EQ(pair.cosine, 1);
  });
}

TEST(WordScores, AreTheSameWhenThereAreTooManyHitsForOneScan) {
  // Each copy gets thousands of hits, so the scan of this segment is made in parts.
  const auto vocabulary = builtin_vocabulary();
  const std::string photo = read_file(sample_photo("box.png"));
  const QueryTerms query =
      prepare_query(*open_pictures(MediaFile("", photo)), {}, 0, Snapshot(vocabulary, {}), {})
          .variants[0]
          .terms;
  const FileRecord record = analyse_file(photo, *vocabulary);
  const TempFolder folder;
  const auto scores = [&](const std::vector<size_t>& sizes) {
    std::vector<LiveSegment> parts;
    parts.reserve(sizes.size());
    for (const size_t size : sizes)
      parts.push_back(new_live_segment(std::make_shared<const Segment>(
          write_segment(folder.path(), *vocabulary, std::vector(size, record)))));
    return word_scores(Snapshot(vocabulary, std::move(parts)), query, {}, 20'000);
  };
  const Scores whole = scores({60});
  EXPECT_GT(whole[0], 0);
  EXPECT_EQ(whole, Scores(60, scores({1, 59})[0]));
}

TEST(WordScores, AreTheSameForItemsThatAreScoredAlone) {
  const auto vocabulary = builtin_vocabulary();
  std::vector<FileRecord> records;
  for (const uint64_t seed : {1, 2, 3}) records.push_back(analyse_file(painted_photo(seed), *vocabulary));
  const TempFolder folder;
  const Snapshot snapshot(vocabulary, {new_live_segment(std::make_shared<const Segment>(
                                          write_segment(folder.path(), *vocabulary, records)))});
  const std::string photo = altered_copy(painted_photo(2));
  const QueryTerms query =
      prepare_query(*open_pictures(MediaFile("", photo)), {}, 0, snapshot, {}).variants[0].terms;
  const Scores all = word_scores(snapshot, query);
  EXPECT_GT(all[1], 5 * all[2]);
  EXPECT_THAT(word_scores_of(snapshot, query, std::array<ItemId, 2>{1, 2}),
              testing::ElementsAre(testing::IsNan(), testing::FloatNear(all[1], all[1] / 100),
                                   testing::FloatNear(all[2], all[1] / 100)));
}

TEST(InstanceSearch, ColourSimilarityIsTheCosineOnEveryTarget) {
  Random random(1);
  Appearance a;
  Appearance b;
  for (Appearance* look : {&a, &b}) std::generate(look->colour.begin(), look->colour.end(), std::ref(random));
  const auto dot = [](const Appearance& x, const Appearance& y) {
    return std::inner_product(x.colour.begin(), x.colour.end(), y.colour.begin(), 0.0);
  };
  on_every_target(
      [&] { EXPECT_NEAR(colour_similarity(a, b), dot(a, b) / std::sqrt(dot(a, a) * dot(b, b)), 1e-6); });
}

TEST(Homography, IsRecoveredFromPointsAndStaysASimilarityOnALine) {
  const Homography truth{{0.9F, -0.2F, 0.1F, 0.3F, 1.1F, -0.05F, 0.2F, -0.1F, 1}};
  std::vector<WeightedPoints> spread;
  std::vector<WeightedPoints> line;
  for (int i = 0; i < 20; ++i) {
    const Point p{static_cast<float>(i % 5) / 4, static_cast<float>(i % 4) / 3};
    spread.push_back({p, truth(p), 1e8F});
    line.push_back({{p.x, 0}, {0, 2 * p.x}, 1e8F});
  }
  EXPECT_NEAR(fit_homography(spread, 0.2, 0.3).value()({0.3F, 0.9F}).x, truth({0.3F, 0.9F}).x, 1e-4);
  EXPECT_NEAR(fit_homography(line, 0.2, 0.3).value()({0, 1}).x, -2, 1e-3);
  EXPECT_TRUE(
      fit_planes(std::vector<FeatureMatch>(50, {{0.5F, 0.5F}, {0.2F, 0.2F}, 0, 0, 0, 1, 1})).planes.empty());
}

TEST(InstanceSearch, MirrorImagesAndNegativesAreFoundUnasked) {
  const Library library(real_photos());
  const Image part = cropped(sample_pixels("messi5.jpg"), {100, 40, 300, 240});
  const std::vector<Point> plain = corners_of({100, 40, 300, 240});
  for (const QueryTransform transform : kQueryTransforms) {
    Image query = upright(part, transform.mirrored ? 2 : 1);
    if (transform.negative) cv::bitwise_not(as_mat(query), as_mat(query));
    const Answer answer = library.search(query);
    expect_found(answer, "messi5.jpg",
                 transform.mirrored ? std::vector{plain[1], plain[0], plain[3], plain[2]} : plain, 3);
    EXPECT_EQ(answer.results[0].verdict.transform, transform);
  }
}

TEST(InstanceSearch, ACaptionOrAFrameAroundAnotherPictureIsNoMatch) {
  const auto mounted = [](std::string_view name, int indent) {
    Image card({800, 700}, 3);
    as_mat(card) = cv::Scalar::all(255);
    as_mat(resized(to_rgb(sample_pixels(name)), {700, 520})).copyTo(as_mat(card)(cv::Rect(50, 50, 700, 520)));
    cv::putText(as_mat(card), "City Archive, negative 4471, gift of the author", {indent, 640},
                cv::FONT_HERSHEY_COMPLEX, 0.8, 0, 2, cv::LINE_AA);
    return card;
  };
  const auto framed = [](std::string_view name) {
    Image frame = to_rgb(painted_image(7, {640, 480}));
    as_mat(resized(to_rgb(sample_pixels(name)), {520, 380}))
        .copyTo(as_mat(frame)(cv::Rect(60, 50, 520, 380)));
    return frame;
  };
  const Library library({{"card.jpg", encode_jpeg(mounted("baboon.jpg", 50))},
                         {"frame.jpg", encode_jpeg(framed("leuvenA.jpg"))},
                         {"home.jpg", read_file(sample_photo("home.jpg"))}});
  expect_found(library.search(mounted("home.jpg", 80)), "home.jpg");
  expect_found(library.search(framed("home.jpg")), "home.jpg");
  expect_found(library.search(mounted("baboon.jpg", 80)), "card.jpg");
}

}  // namespace
}  // namespace bow
