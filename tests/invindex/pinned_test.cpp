// Files that earlier versions wrote. If a change breaks these tests, it needs a new format number.

#include <fcntl.h>

#include "bow/base/io/bytes.h"
#include "bow/base/io/envelope.h"
#include "bow/invindex/info.h"
#include "bow/search/index_state.h"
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
    EXPECT_EQ(best_in(index, path, {.metric = Metric::kCosine}).path, path);
  }
}

TEST_P(Pinned, IndexCanBeUpdated) {
  paint("new.jpg", 1);
  const UpdateReport report = build();
  EXPECT_EQ(said, "");
  EXPECT_EQ(report.added, 1);
  EXPECT_EQ(report.unchanged, 6);
}

TEST_P(Pinned, ForestIndexesPhotos) {
  erase("models");
  models = Models(root / "forest");
  EXPECT_EQ(models.trained_vocabulary()->method(), Method::kForest);
  build({"1.jpg", "2.jpg"});
  EXPECT_EQ(best_in(Index(models), root / "2.jpg").path, root / "2.jpg");
}

TEST_P(Pinned, ANewerFormatIsRefusedByNameAndNeverRepaired) {
  constexpr std::array<uint32_t, 2> kNewer = {kFormatVersion + 1, ~(kFormatVersion + 1)};
  const Generation generation = open_commit(models).manifest.generations[0];
  for (const fs::path& file :
       {models.manifest_file(), models.trained_vocabulary_file(),
        models.vocabulary_file(generation.vocabulary), models.segment_file(generation.segments[0].id)}) {
    const std::string original = read_file(file);
    File(file, O_WRONLY).write_at(8, bytes_of(kNewer));
    const auto refusal = AllOf(HasSubstr(file.string() + " has format " + std::to_string(kNewer[0])),
                               HasSubstr("upgrade bow"));
    EXPECT_THAT([&] { build(); }, testing::ThrowsMessage<Error>(refusal));
    EXPECT_THAT(check_models(models), ElementsAre(refusal));
    write_atomically(file, original);
  }
}

INSTANTIATE_TEST_SUITE_P(Format, Pinned, testing::Range<uint32_t>(1, kFormatVersion + 1));

}  // namespace
}  // namespace bow
