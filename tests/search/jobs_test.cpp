// The textbook search, and the jobs that build on searching: pairs, evaluation and output.

#include <gmock/gmock.h>

#include <cmath>

#include "bow/base/io/files.h"
#include "bow/extract/decode.h"
#include "bow/search/html.h"
#include "bow/search/index_state.h"
#include "bow/search/json.h"
#include "bow/tests/search/library.h"

namespace bow {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Cosine, EqualsADenseTfIdfComputation) {
  const Library library(views_of_things(5, 3), TrainOptions{.k = 150});
  const Vocabulary& vocabulary = snapshot_of(*library.index).vocabulary();
  const auto histogram = [&](const std::string& path) {
    const Features features =
        extract_features(to_grey(decode(read_file(path), 1024).image), vocabulary.extractor());
    std::vector<double> counts(vocabulary.size());
    const std::vector<Neighbour> nearest = vocabulary.assign(features.descriptors, 1).nearest;
    for (size_t i = 0; i < nearest.size(); ++i)
      counts[nearest[i].id] += features.keypoints[i].angle == kUprightAngle ? 0 : 1;
    return counts;
  };
  std::map<std::string, std::vector<double>> dense;
  std::vector<double> having(vocabulary.size());
  for (const auto& [path, photo] : library.index->photos()) {
    dense[path] = histogram(path);
    for (size_t word = 0; word < having.size(); ++word) having[word] += std::min(1.0, dense[path][word]);
  }
  const auto dot = [&](const std::vector<double>& a, const std::vector<double>& b) {
    double sum = 0;
    for (size_t word = 0; word < a.size(); ++word)
      sum += a[word] * b[word] * std::pow(std::log(16 / (having[word] + 0.5)), 2);
    return sum;
  };
  const std::vector<double> query = histogram(sample_photo("messi5.jpg"));
  const Answer answer =
      library.index->search(sample_photo("messi5.jpg"), {.top = 100, .metric = Metric::kCosine});
  ASSERT_EQ(answer.results.size(), 15);
  float last = 1;
  for (const Result& result : answer.results) {
    const std::vector<double>& photo = dense[result.path];
    EXPECT_NEAR(result.score, dot(query, photo) / std::sqrt(dot(query, query) * dot(photo, photo)), 1e-5);
    EXPECT_LE(result.score, std::exchange(last, result.score));
  }
}

TEST(Pairs, ConfirmedPairsAndGroupsAreTheViewsOfOneThing) {
  const Library library(views_of_things(4, 3));
  const std::vector<Pair> pairs = find_pairs(*library.index, {.top = 6, .verify = true});
  EXPECT_EQ(pairs.size(), 4 * 3);
  for (const Pair& pair : pairs) EXPECT_EQ(class_of(pair.first), class_of(pair.second));
  EXPECT_GE(find_pairs(*library.index, {.top = 6}).size(), 12 * 6 / 2);
  EXPECT_THAT(find_groups(*library.index, {}),
              testing::AllOf(testing::SizeIs(4), testing::Each(testing::SizeIs(3))));
  EXPECT_THAT(match_list(*library.index, {}).text, testing::StartsWith("0/0.jpg 0/1.jpg\n"));
}

TEST(Evaluation, GivesTheFiguresWorkedOutByHand) {
  // Four copies rank by path: a/1, a/3, b/2, b/4. Less itself, a query finds its twin first in a, and third
  // in b.
  const std::string photo = painted_photo(1);
  const Library library({{"a/1.jpg", photo}, {"b/2.jpg", photo}, {"a/3.jpg", photo}, {"b/4.jpg", photo}});
  const Figures figures = evaluate(*library.index, {}, {.top = 100}).figures;
  EXPECT_EQ(figures.queries, 4);
  EXPECT_NEAR(figures.map, 100 * (1 + 1.0 / 3) / 2, 1e-9);
  EXPECT_EQ(figures.top1, 50);
  EXPECT_EQ(figures.ns, 2);
  EXPECT_EQ(figures.precision[1], 40);
  EXPECT_EQ(figures.recall[0], 25);
}

TEST(Outputs, FileNamesStayTextInJsonAndHtml) {
  const Library library({{"<b>\"caf\xe9\\u0000.jpg", painted_photo(1)}});
  const Answer answer = library.search(painted_image(1));
  EXPECT_THAT(to_json(answer), HasSubstr(R"(<b>\"caf\udce9\\u0000.jpg")"));
  EXPECT_THAT(results_page({&answer, 1}, {}), testing::AllOf(HasSubstr("&lt;b&gt;&quot;caf"),
                                                             Not(HasSubstr("<b>\"")), HasSubstr("<polygon")));
}

TEST(Pairs, ClumpsOfNearCopiesDoNotSplitTheirScene) {
  std::map<std::string, std::string> files;
  const Image scene = painted_image(3, {320, 180});
  for (int frame = 0; frame < 36; ++frame)
    files[std::to_string(frame) + ".jpg"] =
        encode_jpeg(cropped(scene, {frame / 12 * 60 + frame % 3, frame % 4, 190, 150}));
  const Library library(files);
  EXPECT_THAT(find_groups(*library.index, {.top = 8}), testing::ElementsAre(testing::SizeIs(36)));
  EXPECT_LE(find_pairs(*library.index, {.top = 8}).size(), 36 * 8);
}

TEST(Pairs, AMatchListKeepsToItsRootAndNamesWhatItLeavesOut) {
  const std::string photo = painted_photo(1);
  const Library library({{"images/a.jpg", photo},
                         {"images/b/b.jpg", photo},
                         {"images/c d.jpg", photo},
                         {"images/#e.jpg", photo},
                         {"masks/a.jpg", photo}});
  fs::remove(library.folder / "photos/images/a.jpg");
  std::string said;
  const Monitor monitor{.skipped = [&](const std::string& path, const std::string&) { said += path; },
                        .notice = [&](const std::string& message) { said += message; }};
  EXPECT_EQ(match_list(*library.index, {.root = library.folder / "photos/images"}, monitor).text,
            "a.jpg b/b.jpg\n");
  EXPECT_THAT(said, testing::AllOf(HasSubstr("c d.jpg"), HasSubstr("#e.jpg"), HasSubstr("left out 1 photo"),
                                   HasSubstr("cannot find 1 photo")));
  EXPECT_THROW(find_groups(*library.index, {.root = library.folder / "typo"}), Error);
}

TEST(Evaluation, UnderAFolderEqualsThatOfAnIndexOfTheFolderAlone) {
  std::map<std::string, std::string> inside;
  for (const auto& [name, bytes] : views_of_things(3, 2)) inside["in/" + name] = bytes;
  inside["in/0/stray.jpg"] = painted_photo(7);  // keeps the figures below 100
  std::map<std::string, std::string> all = inside;
  for (const auto& [name, bytes] : views_of_things(3, 3)) all["out/" + name] = altered_copy(bytes);
  const Library whole(all);
  const Library alone(inside);
  for (const std::string queries : {"photos/in", "photos/out"}) {
    const std::vector<std::string> for_whole = {whole.folder / queries};
    const std::vector<std::string> for_alone = {(queries == "photos/in" ? alone : whole).folder / queries};
    const Figures under =
        evaluate(*whole.index, for_whole, {.top = 2, .under = {whole.folder / "photos/in"}}).figures;
    const Figures expected = evaluate(*alone.index, for_alone, {.top = 2}).figures;
    EXPECT_THAT(expected.map, testing::AllOf(testing::Gt(50), testing::Lt(100)));
    EXPECT_EQ(std::tie(under.queries, under.map, under.top1),
              std::tie(expected.queries, expected.map, expected.top1));
  }
}

TEST(Under, SeveralFoldersAreSearchedTogetherAndEachPhotoOnce) {
  const Library library(views_of_things(3, 2));
  const std::string photos = library.folder / "photos/";
  std::vector<std::string> classes;
  for (const Result& result :
       library
           .search(painted_image(2, {240, 180}), {.under = {photos + "0", photos + "2", photos + "2/1.jpg"}})
           .results)
    classes.push_back(class_of(result.path));
  EXPECT_THAT(classes, testing::ElementsAre("2", "2", "0", "0"));
  EXPECT_THROW(library.search(painted_image(2), {.under = {photos + "0", photos + "typo"}}), Error);
}

TEST(Query, IsRefusedByAnIndexWithAnotherVocabulary) {
  const Library large(views_of_things(2, 2));
  const Library twin(views_of_things(3, 1));
  const Library small(views_of_things(2, 2), TrainOptions{.k = 16});
  const Query query = large.index->query("query", painted_image(1, {240, 180}), {});
  EXPECT_THAT(twin.index->search(query).results.at(0).path, testing::EndsWith("1/0.jpg"));
  for (const SearchOptions& options : {SearchOptions(), {.metric = Metric::kCosine}, {.metric = Metric::kL1}})
    EXPECT_THAT([&] { small.index->search(query, options); },
                testing::ThrowsMessage<UsageError>(HasSubstr("another vocabulary")));
  EXPECT_THROW(small.index->correspondences(query, 0), UsageError);
}

TEST(Query, KeepsItsOptionsAndRefusesThoseThatItWasNotMadeWith) {
  const Library library(views_of_things(2, 2));
  const Query query = library.index->query("query", painted_image(1, {240, 180}),
                                           {.top = 3, .region = Rect{20, 20, 150, 120}});
  EXPECT_EQ(library.index->search(query).results.size(), 3);
  EXPECT_EQ(to_json(library.index->search(query, {.top = 3})), to_json(library.index->search(query)));
  for (const SearchOptions& other :
       {SearchOptions{.region = Rect{0, 0, 50, 50}}, {.mirror = true}, {.negative = true}})
    EXPECT_THROW(library.index->search(query, other), UsageError);
}

}  // namespace
}  // namespace bow
