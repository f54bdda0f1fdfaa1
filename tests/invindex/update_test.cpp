#include <fcntl.h>
#include <sys/stat.h>

#include "bow/base/parallel.h"
#include "bow/search/index_state.h"
#include "bow/tests/invindex/workspace.h"

namespace bow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct Updates : testing::Test, Workspace {};

TEST_F(Updates, AnIndexOfOnePhotoFindsIt) {
  paint("photos/only.jpg", 1);
  build({"photos"});
  EXPECT_THAT(ranking(1), ElementsAre(testing::Pair("photos/only.jpg", testing::Gt(0))));
}

TEST_F(Updates, AddRefreshMoveAndDropAndSaySo) {
  paint_album("photos", 5);
  EXPECT_EQ(build({"photos"}).added, 5);
  paint("photos/new.jpg", 10);
  paint("photos/0.jpg", 11);
  rename("photos/1.jpg", "photos/album/moved.jpg");
  erase("photos/2.jpg");
  root.write("photos/notes.txt", "no photo");
  const UpdateReport r = build();
  EXPECT_THAT((std::vector{r.added, r.refreshed, r.moved, r.dropped, r.unchanged, r.other_files, r.photos}),
              ElementsAre(1, 1, 1, 1, 2, 1, 5));
  EXPECT_EQ(best_for(11), "photos/0.jpg");
  EXPECT_EQ(best_for(1), "photos/album/moved.jpg");
}

TEST_F(Updates, RenamesAndNewPermissionsRewriteNoPostings) {
  paint_album("photos/a", 4);
  build({"photos"});
  const auto segment_ids = [&] {
    std::vector<uint64_t> ids;
    const Manifest manifest = open_commit(models).manifest;
    for (const SegmentRef& ref : manifest.generations[0].segments) ids.push_back(ref.segment.id);
    return ids;
  };
  const auto before = segment_ids();
  for (const auto& entry : fs::recursive_directory_iterator(root / "photos"))
    fs::permissions(entry, fs::perms::owner_all);
  EXPECT_EQ(build().unchanged, 4);
  rename("photos/a", "photos/b");
  rename("photos/b/2.jpg", "photos/two.jpg");
  EXPECT_EQ(build().moved, 4);
  EXPECT_EQ(segment_ids(), before);
  EXPECT_EQ(best_for(2), "photos/two.jpg");
}

TEST_F(Updates, NothingIsWrittenWhenNothingChanged) {
  paint_album("photos", 2);
  build({"photos"});
  const Index before(models);
  EXPECT_EQ(build().unchanged, 2);
  EXPECT_TRUE(before.is_current());
}

TEST_F(Updates, AnEditThatKeepsSizeAndTimeIsSeen) {
  const auto padded = [](uint64_t seed) {
    std::string bytes = painted_photo(seed);
    bytes.resize(50'000);
    return bytes;
  };
  const auto time = fs::last_write_time(root.write("photos/a.jpg", padded(1)));
  build({"photos"});
  fs::last_write_time(root.write("photos/a.jpg", padded(2)), time);
  EXPECT_EQ(build().refreshed, 1);
}

TEST_F(Updates, NamingPhotosAddsAndDropsOnlyInTheFoldersRead) {
  paint_album("a", 2);
  paint_album("b", 2, 10);
  paint("single.jpg", 20);
  build({"a", "b"});
  erase("a/0.jpg");
  erase("b/0.jpg");
  build({"b", "single.jpg"});
  EXPECT_THAT(indexed(), ElementsAre("a/0.jpg", "a/1.jpg", "b/1.jpg", "single.jpg"));
  paint("single.jpg", 21);
  EXPECT_EQ(build().refreshed, 1);
  erase("single.jpg");
  build();
  EXPECT_THAT(said, HasSubstr("cannot find 1 photo added by name"));
  EXPECT_THAT(indexed(), ElementsAre("a/1.jpg", "b/1.jpg", "single.jpg"));
}

TEST_F(Updates, RemovedPhotosStayOutUntilTheyAreNamedAgain) {
  paint_album("photos", 2);
  paint_album("photos/private", 2, 10);
  build({"photos"});
  EXPECT_EQ(remove({"photos/0.jpg", "photos/private"}).removed, 3);
  paint("photos/private/later.jpg", 20);
  fs::create_directory_symlink("private", root / "photos/shortcut");
  build();
  build({"photos"});
  EXPECT_THAT(indexed(), ElementsAre("photos/1.jpg"));
  build({"photos/0.jpg", "photos/private/1.jpg"});
  build();
  EXPECT_THAT(indexed(), ElementsAre("photos/0.jpg", "photos/1.jpg", "photos/private/1.jpg"));
  EXPECT_EQ(build({"photos/private"}).photos, 5);
}

TEST_F(Updates, RemovingAWrongOrEmptyPathChangesNothing) {
  paint_album("photos", 2);
  build({"photos"});
  EXPECT_THAT(
      [&] {
        remove({"photos/0.jpg", "photos/typo.jpg"});
      },
      ThrowsMessage<Error>(HasSubstr("typo.jpg")));
  EXPECT_THROW(update_index(models, {{}, {""}}), UsageError);
  EXPECT_EQ(indexed().size(), 2);
}

TEST_F(Updates, SegmentsMergeAndShedRemovedPhotos) {
  paint_album("photos", 20);
  for (int i = 0; i < 20; ++i) build({"photos/" + std::to_string(i) + ".jpg"});
  EXPECT_LT(snapshot_of(Index(models)).parts().size(), 8);
  remove({"photos"});
  EXPECT_THAT(snapshot_of(Index(models)).parts(), IsEmpty());
  for (const auto& entry : fs::directory_iterator(models.index()))
    EXPECT_FALSE(entry.path().filename().native().starts_with("segment-"));
}

TEST_F(Updates, AMissingOrEmptyTopFolderIsAnUnpluggedDrive) {
  paint_album("drive", 2);
  paint_album("home", 1, 10);
  build({"drive", "home"});
  rename("drive", "elsewhere");
  EXPECT_EQ(build().photos, 3);
  EXPECT_THAT(said, HasSubstr("kept 2 photos"));
  root.write("drive/.DS_Store", "x");
  root.write("drive/NOT_MOUNTED", "");
  EXPECT_EQ(build({"drive"}).photos, 3);
  EXPECT_THAT(said, HasSubstr("kept 2 photos"));
  erase("drive");
  rename("elsewhere", "drive");
  EXPECT_EQ(build().unchanged, 3);
  EXPECT_EQ(said, "");
}

TEST_F(Updates, AnUnpluggedDriveOutlastsItsParentBeingNamed) {
  paint_album("media/drive", 2);
  paint("media/a.jpg", 10);
  build({"media/drive"});
  erase("media/drive");
  build({"media"});
  EXPECT_EQ(build().photos, 3);
  EXPECT_EQ(remove({"media/drive"}).photos, 1);
  build();
  EXPECT_EQ(said, "");
}

TEST_F(Updates, ALinkedFolderThatGoesAwayIsKeptAndADeletedAlbumIsDropped) {
  paint_album("drive", 1);
  paint_album("photos/album", 2, 10);
  paint("photos/a.jpg", 20);
  fs::create_directory_symlink(root / "drive", root / "photos/linked");
  build({"photos"});
  erase("drive");
  erase("photos/album");
  EXPECT_EQ(build().dropped, 2);
  EXPECT_THAT(indexed(), ElementsAre("photos/a.jpg", "photos/linked/0.jpg"));
}

TEST_F(Updates, APhotoHasOnePathHoweverManyLinksLeadToItsFolder) {
  paint_album("drive", 1);
  paint("photos/a.jpg", 20);
  fs::create_directory_symlink(root / "drive", root / "photos/linked");
  build({"photos"});
  EXPECT_EQ(build({"drive"}).moved, 1);
  EXPECT_THAT(indexed(), ElementsAre("drive/0.jpg", "photos/a.jpg"));
  build();
  EXPECT_THAT(indexed(), ElementsAre("drive/0.jpg", "photos/a.jpg"));
}

TEST_F(Updates, LoopsPipesAndHiddenFoldersAreHarmless) {
  paint("photos/a.jpg", 1);
  paint("photos/.thumbnails/a.jpg", 1);
  paint("neighbour/b.jpg", 2);
  fs::create_directory_symlink(".", root / "photos/loop");
  fs::create_directory_symlink("..", root / "photos/up");
  ASSERT_EQ(::mkfifo((root / "photos/pipe.jpg").c_str(), 0600), 0);
  build({"photos"});
  build();
  EXPECT_THAT(indexed(), ElementsAre("photos/a.jpg"));
  EXPECT_EQ(said, "");
  EXPECT_EQ(build({"photos/pipe.jpg"}).skipped, 1);
}

TEST_F(Updates, AnUnusablePhotoIsNamedAndTheRestAreIndexed) {
  paint_album("photos", 2);
  build({"photos"});
  root.write("photos/0.jpg", painted_photo(0).substr(0, 3000));
  root.write("photos/shot.CR2", "raw");
  paint("photos/z.jpg", 5);
  EXPECT_EQ(build().skipped, 2);
  EXPECT_THAT(said, HasSubstr("photos/0.jpg: it is cut off"));
  EXPECT_THAT(said, HasSubstr("photos/shot.CR2: it is cut off"));
  EXPECT_THAT(indexed(), ElementsAre("photos/1.jpg", "photos/z.jpg"));
}

TEST_F(Updates, AFirstBuildThatFailsLeavesNothingBehind) {
  root.write("photos/text.jpg", "no photo");
  EXPECT_THAT([&] { build({"photos"}); }, ThrowsMessage<Error>(HasSubstr("no usable photos")));
  EXPECT_FALSE(fs::exists(models.index()));
  models = Models(root / "other");
  EXPECT_THROW(remove({"photos"}), NoIndex);
  EXPECT_FALSE(fs::exists(models.root()));
}

TEST_F(Updates, AnInterruptedBuildKeepsWhatItReadAndDropsNothing) {
  paint_album("photos", 2);
  build({"photos"});
  paint_album("photos/more", 4, 10);
  rename("photos/0.jpg", "photos/z.jpg");
  limit_threads(1);
  const UpdateReport report = update_index(models, {}, stopping_after(2));
  limit_threads(0);
  EXPECT_TRUE(report.interrupted);
  EXPECT_THAT(indexed(),
              ElementsAre("photos/0.jpg", "photos/1.jpg", "photos/more/0.jpg", "photos/more/1.jpg"));
  const UpdateReport rest = build();
  EXPECT_EQ(rest.added, 2);
  EXPECT_EQ(rest.moved, 1);
}

TEST_F(Updates, AnOutgrownVocabularyGetsTheCommandToRun) {
  EXPECT_EQ(outgrown_advice(models, 20, small_vocabulary()), Message());
  EXPECT_THAT(outgrown_advice(models, 100'000, small_vocabulary()).in(Interface::kCommand),
              HasSubstr("bow-train --k "));
}

TEST_F(Updates, ALinkToAnIndexedAlbumNeitherDoublesItNorTakesItAlong) {
  paint_album("photos/a", 1);
  paint_album("photos/b", 1, 10);
  fs::create_directory_symlink("../a", root / "photos/b/best");
  build({"photos"});
  const Names expected = {"photos/a/0.jpg", "photos/b/0.jpg"};
  for (const char* named : {"photos/b", "photos/b/best", "photos/b/best/0.jpg"}) {
    build({named});
    EXPECT_EQ(indexed(), expected) << named;
  }
  remove({"photos/b/best"});
  build();
  EXPECT_EQ(indexed(), expected);
}

TEST_F(Updates, AnAlbumThatBecomesALinkToAnotherIndexedFolderHasMoved) {
  paint_album("one/album", 1);
  paint("one/a.jpg", 10);
  paint("two/a.jpg", 20);
  build({"one", "two"});
  rename("one/album", "two/album");
  fs::create_directory_symlink("../two/album", root / "one/album");
  EXPECT_EQ(build({"one"}).moved, 1);
  EXPECT_THAT(indexed(), ElementsAre("one/a.jpg", "two/a.jpg", "two/album/0.jpg"));
  erase("two/album/0.jpg");
  EXPECT_EQ(remove({"one/album/0.jpg"}).removed, 1);
}

TEST_F(Updates, ALinkedFolderIsRemovedAndAddedByEitherName) {
  paint_album("drive", 1);
  paint("photos/a.jpg", 20);
  fs::create_directory_symlink(root / "drive", root / "photos/linked");
  build({"photos"});
  for (const char* name : {"drive", "photos/linked"}) {
    EXPECT_EQ(remove({name}).removed, 1);
    EXPECT_EQ(build().photos, 1);
    build({"photos/linked"});
    build();
    EXPECT_THAT(indexed(), ElementsAre("photos/a.jpg", "photos/linked/0.jpg"));
  }
}

}  // namespace
}  // namespace bow
