#include "bow/invindex/staging.h"
#include "bow/tests/invindex/workspace.h"

namespace bow {
namespace {

struct Compact : testing::Test, Workspace {
  Compact() {
    for (const uint64_t seed : {1, 2}) add(seed);
  }

  void add(uint64_t seed) const {
    root.write("photos/" + std::to_string(seed) + ".jpg", painted_photo(seed, {640, 480}));
  }

  /// The number of features of the photo with the most.
  size_t most_features() const {
    const Index index(models);
    size_t most = 0;
    for (const auto& [path, item] : index.photos())
      most = std::max(most, snapshot_of(index).feature_count(item));
    EXPECT_EQ(index.info().compact, most <= kCompactFeatures);
    EXPECT_THAT(index.info().advice, testing::IsEmpty());
    return most;
  }
};

TEST_F(Compact, IsRememberedThroughUpdatesTrainingAndRebuilds) {
  update_index(models, {.photos = {root / "photos"}, .compact = true});
  add(3);
  EXPECT_EQ(build().added, 1);
  EXPECT_EQ(most_features(), kCompactFeatures);
  store_vocabulary(models, small_vocabulary(1), {});
  EXPECT_TRUE(target_vocabulary(models)->is_compact());
  EXPECT_EQ(build().added, 3);
  update_index(models, {.rebuild = true});
  EXPECT_EQ(most_features(), kCompactFeatures);
  const Index index(models);
  const Result best =
      index.search(index.query("query", altered_copy(read_file(root / "photos/3.jpg")), {})).results.at(0);
  EXPECT_EQ(best.path, root / "photos/3.jpg");
  EXPECT_TRUE(best.verdict.match);
}

TEST_F(Compact, ChangesOnlyWithARebuild) {
  build({"photos"});
  const size_t full = most_features();
  EXPECT_GT(full, kCompactFeatures);
  for (const bool compact : {true, false}) {
    EXPECT_THAT([&] { update_index(models, {.compact = compact}); },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr("rebuild")));
    update_index(models, {.rebuild = true, .compact = compact});
    EXPECT_EQ(most_features(), compact ? kCompactFeatures : full);
    EXPECT_EQ(update_index(models, {.compact = compact}).unchanged, 2);
  }
}

TEST_F(Compact, ALostVocabularyIsRestoredFromItsTwin) {
  update_index(models, {.photos = {root / "photos"}, .compact = true});
  fs::remove(models.vocabulary_file(snapshot_of(Index(models)).vocabulary().id()));
  EXPECT_EQ(build().unchanged, 2);
  root.write("models/vocabulary.bow", "damaged");
  EXPECT_EQ(build().unchanged, 2);
  EXPECT_EQ(models.trained_vocabulary()->id(), small_vocabulary().id());
  EXPECT_EQ(most_features(), kCompactFeatures);
}

}  // namespace
}  // namespace bow
