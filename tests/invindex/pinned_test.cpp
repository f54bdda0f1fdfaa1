// Files that released versions wrote. If a change breaks these tests, it needs a new format number.

#include <fcntl.h>

#include "bow/base/io/bytes.h"
#include "bow/base/io/envelope.h"
#include "bow/invindex/info.h"
#include "bow/search/index_state.h"
#include "bow/search/json.h"
#include "bow/tests/invindex/workspace.h"

namespace bow {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Pinned : testing::TestWithParam<uint32_t>, Workspace {
  Pinned() {
    fs::copy(BOW_TEST_DATA "/format-" + std::to_string(GetParam()), root.path(),
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  }
};

TEST_P(Pinned, IndexOpensWholeAndAnswers) {
  EXPECT_THAT(check_models(models), IsEmpty());
  EXPECT_THAT(indexed(), ElementsAre("1.jpg", "2.jpg", "3.jpg", "4.jpg", "5.jpg", "7.jpg"));
  const Index index(models);
  EXPECT_EQ(snapshot_of(index).vocabulary().size(), 32);
  SearchOptions by_colour;
  by_colour.features = {{Feature::kColour}};
  for (const auto& [path, photo] : index.photos()) {
    const Result best = best_in(index, path);
    EXPECT_EQ(best.path, path);
    EXPECT_TRUE(best.verdict.match);
    EXPECT_EQ(best.size, (Size{84, 66}));
    EXPECT_EQ(best_in(index, path, by_colour).path, path);
    EXPECT_EQ(best_in(index, path, {.no_verify = true, .no_colour = true}).path, path);
    EXPECT_EQ(index.search(path, {.metric = Metric::kCosine}).results.at(0).path, path);
  }
}

TEST_P(Pinned, IndexCanBeUpdated) {
  paint("new.jpg", 1);
  const UpdateReport report = build();
  EXPECT_EQ(said, "");
  EXPECT_EQ(report.added, 1);
  EXPECT_EQ(report.unchanged, 6);
}

TEST_P(Pinned, IndexAnswersWithItsPhotosOfflineAndIsMigratedWithoutThem) {
  const std::string query = altered_copy(read_file(root / "2.jpg"));
  for (int photo = 1; photo <= 7; ++photo) erase(std::to_string(photo) + ".jpg");
  rename("models", "elsewhere/deeper/models");
  models = Models(root / "elsewhere/deeper/models");
  const auto answer = [&] {
    const Index index(models);
    return to_json(index.search(index.query("query", query, {})));
  };
  const std::string before = answer();
  EXPECT_THAT(before, HasSubstr(R"([{"path":"/mnt/photos/2.jpg")"));
  EXPECT_EQ(Index(models).info().format, GetParam());
  EXPECT_EQ(build().photos, 6);
  EXPECT_EQ(Index(models).info().format, kManifestFile.version);
  EXPECT_EQ(answer(), before);
}

TEST_P(Pinned, ABuildConvertsTheSegmentsAndKeepsEveryFeatureAndCount) {
  const auto items = [&] {
    const Index index(models);
    std::vector<std::pair<Bag, LocalFeatures>> all;
    for (const auto& [path, item] : index.photos())
      all.emplace_back(snapshot_of(index).bag(item), snapshot_of(index).features(item));
    return all;
  };
  const auto before = items();
  const auto advises_conversion = testing::Matches(testing::Contains(HasSubstr("convert")));
  EXPECT_EQ(advises_conversion(Index(models).info().advice), GetParam() == 1);
  build();
  const Commit commit = open_commit(models);
  for (const LiveSegment& part : commit.snapshot.parts()) EXPECT_FALSE(part.segment->is_format_1());
  EXPECT_TRUE(items() == before);
}

TEST_P(Pinned, AnOldVocabularyServesACompactIndex) {
  update_index(models, {.rebuild = true, .compact = true});
  const Index index(models);
  EXPECT_TRUE(index.info().compact);
  EXPECT_THAT(index.info().advice, IsEmpty());
  EXPECT_EQ(
      index.search(index.query("query", altered_copy(read_file(root / "2.jpg")), {})).results.at(0).path,
      root / "2.jpg");
}

TEST_P(Pinned, ARebuildIsAdvisedUntilItIsDone) {
  build();
  const auto advises_rebuild = testing::Matches(ElementsAre(HasSubstr("--rebuild")));
  EXPECT_EQ(advises_rebuild(Index(models).info(Interface::kCommand).advice), GetParam() == 1);
  EXPECT_EQ(update_index(models, {.rebuild = true}).added, 6);
  const Index index(models);
  EXPECT_THAT(index.info().advice, IsEmpty());
  EXPECT_EQ(index.info().excluded, paths({"6.jpg"}));
  EXPECT_TRUE(best_in(index, root / "7.jpg").verdict.match);
}

TEST_P(Pinned, OldSegmentsMergeWithNewOnes) {
  const Generation old = open_commit(models).manifest.generations[0];
  for (int seed = 0; seed < 7; ++seed) {
    paint(std::to_string(10 + seed) + ".jpg", seed);
    build();
  }
  for (const SegmentRef& ref : old.segments) EXPECT_FALSE(fs::exists(models.segment_file(ref.segment.id)));
  const Result merged = best_in(Index(models), root / "3.jpg");
  EXPECT_EQ(merged.path, root / "3.jpg");
  EXPECT_TRUE(merged.verdict.match);
}

TEST_P(Pinned, ForestIndexesPhotos) {
  erase("models");
  models = Models(root / "forest");
  EXPECT_EQ(models.trained_vocabulary()->method(), Method::kForest);
  build({"1.jpg", "2.jpg"});
  EXPECT_EQ(best_in(Index(models), root / "2.jpg").path, root / "2.jpg");
}

TEST_P(Pinned, ANewerFormatIsRefusedByNameAndNeverRepaired) {
  constexpr std::array<uint32_t, 2> kNewer = {kManifestFile.version + 1, ~(kManifestFile.version + 1)};
  const Generation generation = open_commit(models).manifest.generations[0];
  for (const fs::path& file : {models.manifest_file(), models.trained_vocabulary_file(),
                               models.vocabulary_file(generation.vocabulary),
                               models.segment_file(generation.segments[0].segment.id)}) {
    const std::string original = read_file(file);
    File(file, O_WRONLY).write_at(8, bytes_of(kNewer));
    const auto refusal = AllOf(HasSubstr(file.string() + " has format " + std::to_string(kNewer[0])),
                               HasSubstr("upgrade bow"));
    EXPECT_THAT([&] { build(); }, testing::ThrowsMessage<Error>(refusal));
    EXPECT_THAT(check_models(models), ElementsAre(refusal));
    write_atomically(file, original);
  }
}

INSTANTIATE_TEST_SUITE_P(Format, Pinned, testing::Values(1, 2));

}  // namespace
}  // namespace bow
