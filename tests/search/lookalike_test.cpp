#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "bow/base/option.h"
#include "bow/extract/decode.h"
#include "bow/extract/encode.h"
#include "bow/extract/media/folder_listing.h"
#include "bow/invindex/update.h"
#include "bow/search/distance.h"
#include "bow/search/export.h"
#include "bow/search/html.h"
#include "bow/search/index_state.h"
#include "bow/search/lookalike/fusion.h"
#include "bow/search/lookalike/histograms.h"
#include "bow/search/lookalike/whitening.h"
#include "bow/search/report/curves.h"
#include "bow/tests/support/sample_photos.h"
#include "bow/tests/support/temp_folder.h"

namespace bow {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Not;
using testing::Pointwise;

/// A photo whose class decides which of red, green and blue is dimmed.
std::string tinted_photo(size_t number) {
  Image image = to_rgb(painted_image(number, {96, 72}));
  for (size_t i = number % 3; i < image.pixels.size(); i += 3) image.pixels[i] /= 4;
  return encode_jpeg(image);
}

class LookalikeSearch : public testing::Test {
 protected:
  static constexpr std::array<std::string_view, 3> kClasses = {"<b>cyan", "magenta", "yellow"};

  std::string photo(size_t number) const {
    return folder_ / fmt::format("photos/{}/{}.jpg", kClasses[number % 3], number);
  }

  void add(size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) folder_.write(photo(i), tinted_photo(i));
    update_index(models_, {{folder_ / "photos"}, {}});
  }

  static SearchOptions options(const std::string& typed) {
    SearchOptions options;
    options.no_verify = true;
    for (const std::string& setting : split(typed, ' '))
      set_option(options_of(options), split(setting, '=')[0], split(setting, '=')[1]);
    return options;
  }

  std::vector<Result> search(size_t number, const std::string& typed) const {
    return Index(models_).search(photo(number), options(typed)).results;
  }

  TempFolder folder_;
  Models models_{folder_ / "models"};
};

TEST_F(LookalikeSearch, EveryMeasureRanksByTheDistanceOfTheTwoPhotos) {
  // Two commits and a removal give several parts, with a gap in the ids.
  add(0, 4);
  add(4, 6);
  update_index(models_, {{}, {photo(2)}});
  const Index index(models_);
  const Query query = index.query(photo(1), {});
  // The embedding needs a model, and has tests of its own.
  for (size_t f = 0; f < static_cast<size_t>(Feature::kEmbedding); ++f) {
    for (size_t m = 1; m < kMetricNames.size(); ++m) {
      const DistanceOptions pair{static_cast<Metric>(m), 2.5, static_cast<Feature>(f), ""};
      if (!suits(*pair.metric, *pair.feature)) continue;
      const std::string typed = fmt::format("features={} metric={} p=2.5", kFeatureNames[f], kMetricNames[m]);
      const std::vector<Result> results = index.search(query, options(typed)).results;
      ASSERT_EQ(results.size(), 5) << typed;
      EXPECT_EQ(results[0].path, photo(1)) << typed;
      EXPECT_NEAR(results[0].score, 1, 1e-6) << typed;
      EXPECT_TRUE(std::ranges::is_sorted(results, std::greater(), &Result::score)) << typed;
      for (const size_t rank : {1, 4}) {
        const double expected = file_distance(photo(1), results[rank].path, pair, models_);
        EXPECT_NEAR(results[rank].distance.value_or(1 - results[rank].score), expected, 1e-5 * expected)
            << typed;
      }
    }
  }
}

TEST_F(LookalikeSearch, ASenselessPairIsRefusedWithTheOnesThatWork) {
  add(0, 1);
  EXPECT_THAT(
      [&] { search(0, "features=colour,texture metric=emd"); },
      testing::ThrowsMessage<UsageError>(HasSubstr("`features` colour, or compare texture by cosine, l1")));
  EXPECT_THROW(search(0, "features=words metric=mahalanobis"), UsageError);
  EXPECT_THROW(search(0, "features=shape metric=asmk"), UsageError);
  EXPECT_THROW(search(0, "metric=minkowski p=50"), UsageError);
}

TEST_F(LookalikeSearch, AnIndexOfOneBlankPhotoGivesFiniteScores) {
  folder_.write(photo(0), encode_jpeg(Image({40, 30}, 1)));
  add(0, 0);
  for (const char* typed :
       {"metric=emd", "metric=mahalanobis", "metric=quadratic", "features=shape metric=pearson",
        "features=colour,texture,shape,words", "features=colour,words metric=kl"}) {
    const std::vector<Result> results = search(0, typed);
    ASSERT_EQ(results.size(), 1) << typed;
    EXPECT_TRUE(std::isfinite(results[0].score)) << typed;
  }
}

TEST_F(LookalikeSearch, AHeavyWeightGivesThatFeaturesOrder) {
  add(0, 9);
  const auto paths = [&](const std::string& typed) {
    std::vector<std::string> found;
    for (const Result& result : search(0, typed)) found.push_back(result.path);
    return found;
  };
  EXPECT_NE(paths("features=colour"), paths("features=shape"));
  EXPECT_EQ(paths("features=colour:1e5,shape"), paths("features=colour"));
  EXPECT_EQ(paths("features=colour,shape:1e5 metric=l1"), paths("features=shape metric=l1"));
}

TEST_F(LookalikeSearch, ExpansionFindsMoreOfTheClassAndKeepsTheQueryFirst) {
  add(0, 120);
  const Index index(models_);
  const Evaluation expanded = evaluate(index, {}, options("features=colour top=40"));
  const Evaluation plain = evaluate(index, {}, options("features=colour top=40 no-expand=1"));
  EXPECT_GT(expanded.figures.map, plain.figures.map);
  for (const Outcome& outcome : expanded.outcomes) EXPECT_EQ(outcome.ranking[0], outcome.self);
}

TEST_F(LookalikeSearch, TheExportHoldsEachPhotosClassAndCounts) {
  add(3, 6);
  add(0, 3);
  const Index index(models_);
  export_histograms(index, {}, folder_ / "out");
  std::string expected;
  for (size_t i = 0; i < 6; ++i) {
    expected += std::to_string(1 + i / 2);
    const Bag bag = snapshot_of(index).bag(index.photos()[i].second);
    for (size_t k = 0; k < bag.words.size(); ++k)
      expected += fmt::format(" {}:{}", bag.words[k] + 1, bag.counts[k]);
    expected += '\n';
  }
  EXPECT_EQ(read_file(folder_ / "out"), expected);
  EXPECT_EQ(read_file(folder_ / "out.labels"), "1 <b>cyan\n2 magenta\n3 yellow\n");
}

TEST_F(LookalikeSearch, AnExportOfOtherPhotosKeepsTheWordsAndClassNumbers) {
  add(0, 3);
  const Index index(models_);
  export_histograms(index, {}, folder_ / "all");
  const std::vector<std::string> tests = {folder_.write("test/yellow/0.jpg", tinted_photo(2)),
                                          folder_.write("test/black/0.jpg", tinted_photo(0))};
  EXPECT_EQ(export_histograms(index, tests, folder_ / "some"), 2);
  const std::vector<std::string> lines = split(read_file(folder_ / "all"), '\n');
  EXPECT_EQ(read_file(folder_ / "some"), lines[2] + "\n4" + lines[0].substr(1) + '\n');
}

TEST_F(LookalikeSearch, WhatIsDerivedServesOneCommitAndIsNeverTrustedWhenDamaged) {
  add(0, 102);
  const auto kept = [&] {
    std::vector<fs::path> files;
    for (const auto& entry : fs::directory_iterator(models_.index())) {
      if (entry.path().filename().native().starts_with(Derived::kPrefix)) files.push_back(entry.path());
    }
    return files;
  };
  const Index index(models_);
  const Query query = index.query(photo(1), {});
  const auto scores = [&](const Derived& derived) {
    const Lookalikes lookalikes(snapshot_of(index), derived);
    std::vector<float> all;
    for (const char* typed : {"features=colour,shape", "metric=l1", "metric=minkowski p=2",
                              "metric=minkowski", "features=shape metric=mahalanobis"}) {
      for (const Ranked& ranked :
           lookalikes.rank(prepared(query), snapshot_of(index).items(), options(typed)))
        all.push_back(ranked.score);
    }
    return all;
  };
  const std::vector<float> expected = scores({});
  const Derived derived(models_, state_of(index).commit.manifest_bytes, snapshot_of(index));
  EXPECT_EQ(scores(derived), expected);
  ASSERT_EQ(kept().size(), 10);
  const uint64_t stamp = stamp_of(kept()[0]);
  EXPECT_EQ(scores(derived), expected);
  EXPECT_EQ(stamp_of(kept()[0]), stamp);
  for (const fs::path& file : kept()) write_atomically(file, read_file(file).replace(40, 8, "spoiled!"));
  EXPECT_EQ(scores(derived), expected);
  add(0, 0);
  EXPECT_EQ(kept().size(), 10);
  add(102, 103);
  EXPECT_TRUE(kept().empty());
}

TEST_F(LookalikeSearch, TheReportShowsTheFiguresAndKeepsClassNamesText) {
  add(0, 6);
  const Index index(models_);
  const Evaluation evaluation = evaluate(index, {}, options("metric=l1"));
  const std::string page = evaluation_page(index, evaluation, options("metric=l1"));
  EXPECT_THAT(page, HasSubstr(fmt::format("<b>{:.1f}</b>mAP", evaluation.figures.map)));
  for (const char* part :
       {"&lt;b&gt;cyan", "Confusion matrix", "mahalanobis", "<polyline", "data:image/jpeg"})
    EXPECT_THAT(page, HasSubstr(part));
  EXPECT_THAT(page, Not(HasSubstr("<b>cyan")));
}

TEST(Curves, InterpolatePrecisionAndLeaveTheQueryOut) {
  // Of four other relevant photos, two are found, at ranks 1 and 3.
  const std::vector<std::string> classes = {"a", "a", "b", "a"};
  const Outcome outcome{"query", "a", 0, 5, {0, 1, 2, 3}, {}};
  Curve expected{};
  std::fill_n(expected.begin(), 11, 200.0 / 3);
  std::fill_n(expected.begin(), 6, 100);
  EXPECT_THAT(precision_by_recall({&outcome, 1}, classes), Pointwise(DoubleNear(1e-9), expected));
}

TEST(Fusion, BringsScoresToOneScale) {
  const std::vector<Channel> channels = {{3, {0, 1000}}, {1, {0.2, 0.1}}, {4, {7, 7}}};
  EXPECT_THAT(fuse(channels), Pointwise(DoubleNear(1e-9), {-0.25, 0.25}));
}

TEST(Whitening, EvensOutTheSpreadOfTheMainAxesAndDropsTheRest) {
  Matrix sample(4, 3);
  sample.values = {33, 1, 5, -31, 1, 5, 1, 2, 5, 1, 0, 5};
  Matrix probe(1, 3);
  probe.values = {2, 2, 90};
  // The variances are 1024 to 1, and 1024 to the power 0.4 is 16.
  const Matrix point = Whitening(learn_whitening(sample, 2).view()).apply(probe);
  EXPECT_NEAR(std::abs(point[0][1] / point[0][0]), 16, 1e-6);
  EXPECT_NEAR(std::hypot(point[0][0], point[0][1]), 1, 1e-9);
}

}  // namespace
}  // namespace bow
