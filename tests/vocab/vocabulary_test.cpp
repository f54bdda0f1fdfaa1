#include "bow/vocab/vocabulary.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "bow/base/parallel.h"
#include "bow/base/support/random.h"
#include "bow/base/support/squared_distance.h"
#include "bow/tests/support/sample_photos.h"
#include "bow/tests/support/targets.h"
#include "bow/vocab/kmeans.h"
#include "bow/vocab/query_terms.h"
#include "bow/vocab/train.h"

namespace bow {
namespace {

const std::vector<Descriptor>& real_descriptors() {
  static const std::vector<Descriptor> descriptors = [] {
    std::vector<std::string> photos;
    for (const char* name : {"baboon.jpg", "box.png", "home.jpg", "messi5.jpg", "butterfly.jpg", "board.jpg"})
      photos.push_back(sample_photo(name));
    return sample_descriptors({photos, 1500, 8000}, {}, {});
  }();
  return descriptors;
}

const Features& some_features() {
  static const Features features = photo_features(std::filesystem::path(sample_photo("box.png")),
                                                  {.max_features = 150, .variant = SiftVariant::kRetrieval});
  return features;
}

std::pair<int, uint32_t> brute_force_nearest(const uint8_t* point, Vectors centroids) {
  std::pair<int, uint32_t> best{INT32_MAX, 0};
  for (uint32_t c = 0; c < centroids.size(); ++c) {
    int sum = 0;
    for (size_t d = 0; d < centroids.dimension; ++d)
      sum += (point[d] - centroids[c][d]) * (point[d] - centroids[c][d]);
    best = std::min(best, {sum, c});
  }
  return best;
}

TEST(KMeans, AnIterationIsLloydsStep) {
  const Vectors points = Vectors(real_descriptors()).slice(0, 1500);
  const Clustering before = kmeans(points, {20, 1, 5});
  std::vector<std::array<double, kDescriptorSize + 1>> sums(20);
  for (size_t i = 0; i < points.size(); ++i) {
    auto& sum = sums[brute_force_nearest(points[i], {before.centroids, kDescriptorSize}).second];
    for (size_t d = 0; d <= kDescriptorSize; ++d) sum[d] += d < kDescriptorSize ? points[i][d] : 1;
  }
  const Clustering after = kmeans(points, {20, 2, 5});
  for (size_t i = 0; i < after.centroids.size(); ++i) {
    const auto& sum = sums[i / kDescriptorSize];
    ASSERT_NEAR(after.centroids[i], sum[i % kDescriptorSize] / sum.back(), 0.5);
  }
}

TEST(KMeans, CopiesOfAFewPointsEachGetACentroid) {
  std::vector<uint8_t> values;
  for (int i = 0; i < 400; ++i) values.insert(values.end(), 4, i < 300 ? 0 : 50 * (1 + i % 4));
  const Clustering clustering = kmeans({values, 4}, {5, 20, 0});
  EXPECT_THAT(std::set(clustering.centroids.begin(), clustering.centroids.end()),
              testing::ElementsAre(0, 50, 100, 150, 200));
}

TEST(KMeans, RealPointsGetAtLeastOneIteration) {
  const std::vector<float> values = {0, 1, 10, 11};
  const Rows<float> points{values, 1};
  EXPECT_EQ(real_kmeans(points, {2, 0, 0}).centroids, real_kmeans(points, {2, 1, 0}).centroids);
}

TEST(KMeans, EmptyRealPointsAreRefused) {
  EXPECT_THROW(real_kmeans(Rows<float>{{}, 2}, {1}), UsageError);
  EXPECT_THROW(real_kmeans(Rows<float>{{}, 0}, {1}), UsageError);
}

TEST(KMeans, CellsFindNearlyTheNearestCentroid) {
  const Vectors all(real_descriptors());
  const Clustering clustering = kmeans(all.slice(200, all.size()), {4000, 2, 0});
  ASSERT_FALSE(clustering.cells.ends.empty());
  const std::vector<uint32_t> labels = assign(all.slice(0, 200), clustering);
  const Vectors centroids(clustering.centroids, kDescriptorSize);
  double found = 0;
  double best = 0;
  for (size_t i = 0; i < labels.size(); ++i) {
    found += squared_distance(all[i], centroids[labels[i]], kDescriptorSize);
    best += brute_force_nearest(all[i], centroids).first;
  }
  EXPECT_LT(found, 1.02 * best);
}

TEST(Vocabulary, DependsOnTheSeedButNotOnThreadsOrCpu) {
  const std::span sample(real_descriptors());
  for (TrainOptions options : {TrainOptions{.k = 50}, TrainOptions{.k = 3100, .iterations = 1},
                               TrainOptions{.method = Method::kForest}}) {
    const auto learn = [&] { return learn_vocabulary(sample.first(3200), 6, options)->save(); };
    const std::string expected = learn();
    limit_threads(1);
    on_every_target([&] { EXPECT_TRUE(learn() == expected); });
    limit_threads(0);
    options.seed = 1;
    EXPECT_FALSE(learn() == expected);
  }
}

TEST(Vocabulary, ItsFileKeepsTheExtractorAndTheWords) {
  for (TrainOptions options : {TrainOptions{.k = 30}, TrainOptions{.method = Method::kForest}}) {
    options.extractor = {Extractor::kVlFeat, 800, 900, 0.02, 0.25};
    const auto trained = learn_vocabulary(real_descriptors(), 6, options);
    const Vocabulary read(trained->save(), "file");
    EXPECT_EQ(read.id(), trained->id());
    EXPECT_EQ(read.extractor().extractor, Extractor::kVlFeat);
    EXPECT_EQ(read.extractor().max_features, 900);
    EXPECT_TRUE(quantise(read, some_features()).features == quantise(*trained, some_features()).features);
  }
}

TEST(Vocabulary, TheBuiltInOneIsUnderFourMegabytes) {
  EXPECT_LT(builtin_vocabulary()->save().size(), 4'000'000);
  EXPECT_GT(builtin_vocabulary()->size(), 10'000);
}

TEST(Vocabulary, TheSampleDoesNotGrowWithThePhotos) {
  EXPECT_EQ(plan_sample(std::vector<std::string>(200'000), {.k = 1000}).descriptors, 256'000);
  EXPECT_LE(plan_sample(std::vector<std::string>(200'000), {.k = 65536}).descriptors * kDescriptorSize,
            size_t{1} << 28);
}

TEST(DescriptorMap, WhitensAndScalesAsDoublesWould) {
  const LearnedWhitening& whitening = builtin_vocabulary()->parts().whitening;
  const Vectors descriptors(some_features().descriptors);
  on_every_target([&] {
    const std::vector<uint8_t> mapped = DescriptorMap(whitening)(descriptors);
    for (size_t i = 0; i < descriptors.size(); ++i) {
      std::array<double, kMappedSize> point{};
      for (size_t j = 0; j < whitening.directions.size(); ++j)
        point[j / kDescriptorSize] += (whitening.directions[j] - 128) * (descriptors[i][j % kDescriptorSize] -
                                                                         whitening.mean[j % kDescriptorSize]);
      const double length = std::sqrt(std::inner_product(point.begin(), point.end(), point.begin(), 0.0));
      for (size_t d = 0; d < kMappedSize; ++d)
        ASSERT_NEAR(mapped[i * kMappedSize + d], std::clamp(128 + 280 * point[d] / length, 0.0, 255.0), 1);
    }
  });
}

TEST(Quantise, GivesEachFeatureItsNearestWordAndCountsTheOrientedOnes) {
  const auto vocabulary = learn_vocabulary(real_descriptors(), 6, {.k = 40, .iterations = 2});
  const Features& features = some_features();
  const std::vector<uint8_t> mapped =
      DescriptorMap(vocabulary->parts().whitening)(Vectors(features.descriptors));
  std::multiset<std::tuple<WordId, Signature, uint32_t>> expected;
  std::map<WordId, uint16_t> counts;
  for (size_t i = 0; i < features.keypoints.size(); ++i) {
    const uint8_t* point = &mapped[i * kMappedSize];
    const WordId word = brute_force_nearest(point, vocabulary->centres()).second;
    Signature signs = 0;
    for (size_t d = 0; d < kMappedSize; ++d)
      signs |= Signature{point[d] > vocabulary->centres()[word][d]} << d;
    const bool upright = features.keypoints[i].angle == kUprightAngle;
    expected.emplace(upright ? word + 40 : word, signs,
                     PackedKeypoint::of(features.keypoints[i], features.size).bits);
    if (!upright) ++counts[word];
  }
  on_every_target([&] {
    const Vocabulary fresh(vocabulary->parts());  // its tables are laid out for the target
    const auto [bag, found] = quantise(fresh, features);
    EXPECT_TRUE(std::ranges::is_sorted(found.words));
    decltype(expected) postings;
    for (size_t i = 0; i < found.words.size(); ++i)
      postings.emplace(found.words[i], found.signatures[i], found.keypoints[i].bits);
    EXPECT_TRUE(postings == expected);
    ASSERT_EQ(bag.words.size(), counts.size());
    for (size_t i = 0; i < bag.words.size(); ++i) EXPECT_EQ(bag.counts[i], counts[bag.words[i]]);
    EXPECT_TRUE(quantise_query(fresh, features).bag == bag);
  });
}

TEST(Forest, SplitsAtTheMedianAndSpillsItsBand) {
  const Vectors points(real_descriptors());
  std::vector<uint8_t> means;
  const Forest forest = grow_forest(points, {.trees = 1, .height = 2, .spill = 0.2}, 0, means);
  std::array<double, 2> arrived{};

  std::array<double, 2> first_component{};
  for (const auto& arrival : drop(forest, 0, points)) {
    ++arrived.at(arrival.word);

    first_component.at(arrival.word) += points[arrival.point][0];
  }
  const auto count = static_cast<double>(points.size());

  for (size_t leaf = 0; leaf < 2; ++leaf) {
    EXPECT_NEAR(arrived[leaf] / count, 0.6, 0.03);

    EXPECT_NEAR(means[leaf * kDescriptorSize], first_component[leaf] / arrived[leaf], 0.5);
  }
}

TEST(Forest, KeepsTheDirectionOfWidestSpread) {
  Random random(1);
  std::vector<Descriptor> line(500);
  for (Descriptor& point : line) point[7] = static_cast<uint8_t>(random());
  std::vector<uint8_t> means;
  const Forest forest = grow_forest(Vectors(line), {.trees = 1, .height = 2, .directions = 500}, 0, means);
  EXPECT_GT(std::abs(forest.directions[7] - 128), 20);  // over two deviations of a component
}

TEST(Forest, HeightAndMinItemsBoundItsLeaves) {
  const auto words = [](ForestOptions forest) {
    return learn_vocabulary(real_descriptors(), 6, {.method = Method::kForest, .forest = forest})->size();
  };
  EXPECT_EQ(words({.trees = 3, .height = 5}), 3 * 16);
  EXPECT_EQ(words({.trees = 2, .spill = 0, .min_items = real_descriptors().size() / 3}), 2 * 4);
  std::vector<uint8_t> means;
  EXPECT_EQ(grow_forest(Vectors(std::vector<Descriptor>(500)), {}, 0, means).nodes.size(),
            5);  // equal points never split
  EXPECT_THROW(check({.height = 15, .spill = 0.9}), UsageError);
}

}  // namespace
}  // namespace bow
