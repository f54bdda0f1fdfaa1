// The textbook search, and the jobs that build on searching: pairs, evaluation and output.

#include <gmock/gmock.h>

#include <cmath>

#include "bow/extract/decode.h"
#include "bow/search/html.h"
#include "bow/search/json.h"
#include "bow/tests/search/library.h"

namespace bow {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Cosine, EqualsADenseTfIdfComputation) {
  const Library library(views_of_things(5, 3), TrainOptions{.k = 150});
  const Vocabulary& vocabulary = library.index->snapshot().vocabulary();
  const auto histogram = [&](const std::string& path) {
    const Features features =
        extract_features(to_grey(decode(read_file(path), 1024).image), vocabulary.extractor());
    std::vector<double> counts(vocabulary.size());
    for (const Assignment& assignment : vocabulary.assign(features.descriptors, Purpose::kIndex))
      ++counts[assignment.word];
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
  const Library library({{"in/a/1.jpg", painted_photo(1)},
                         {"in/a/2.jpg", painted_photo(1)},
                         {"out/a/3.jpg", painted_photo(1)}});
  for (const std::string& queries : {library.folder / "photos/in", library.folder / "photos/out"}) {
    const Figures figures =
        evaluate(*library.index, {&queries, 1}, {.under = library.folder / "photos/in"}).figures;
    EXPECT_EQ(figures.map, 100);
    EXPECT_EQ(figures.recall[1], 100);
  }
}

}  // namespace
}  // namespace bow
