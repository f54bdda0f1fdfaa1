// Drives that come and go, and removed photos that turn up again. A folder that is renamed away stands for a
// drive that is unplugged; tests/commands/test_drives.py uses real mounts.

#include "bow/invindex/write/writer.h"
#include "bow/search/html.h"
#include "bow/tests/invindex/workspace.h"

namespace bow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The parameter says whether folders have an identity. Those of a FAT card without udev, and of format 1,
/// have none.
struct TakingTurns : testing::TestWithParam<bool>, Workspace {
  TakingTurns() {
    paint_album("usb", 4);
    paint_album("b", 3, 10);
    build({"usb"});
  }

  UpdateReport build(const Names& photos = {}, const Names& remove = {}) {
    UpdateReport report = Workspace::build(photos, remove);
    if (GetParam()) return report;
    const WriteLock lock(models);
    Writer writer(lock, {});
    Places places = writer.places();
    for (Root& known : places.roots) known.identity = {};
    for (Exclusion& exclusion : places.exclusions) exclusion.fingerprint.identity = {};
    writer.set_places(places);
    writer.commit();
    return report;
  }

  void swap(const std::string& out, const std::string& in) const {
    rename("usb", out);
    rename(in, "usb");
  }
};

TEST_P(TakingTurns, BothDrivesStaySearchableThoughTheirPhotosHaveTheSameNames) {
  swap("a", "b");
  EXPECT_EQ(build().added, 3);
  EXPECT_THAT(said, HasSubstr("kept 4 photos"));
  for (const uint64_t seed : {1, 11}) EXPECT_EQ(best_for(seed), "usb/1.jpg");
  const Index index(models);
  EXPECT_EQ(index.read(index.find(root / "usb/1.jpg").value()), painted_photo(11));
  const Answer answer = index.search(index.query("query", altered_copy(painted_photo(1)), {}));
  EXPECT_TRUE(answer.results[0].displaced);
  EXPECT_THAT(results_page({&answer, 1}, {}),
              testing::ContainsRegex(R"(class="match"[^>]*><div class="photo">Out of reach)"));
  EXPECT_FALSE(best_in(index, root / "usb/1.jpg").displaced);
  swap("b", "a");
  erase("usb/0.jpg");
  const UpdateReport report = build();
  EXPECT_THAT((std::vector{report.added, report.dropped, report.photos}), ElementsAre(0, 1, 6));
}

TEST_P(TakingTurns, ADriveThatIsGoneForGoodCanBeDroppedAlone) {
  swap("a", "b");
  build();
  EXPECT_EQ(update_index(models, {.drop_unplugged = paths({"usb"})}).dropped, 4);
  EXPECT_EQ(build().unchanged, 3);
  EXPECT_EQ(said, "");
}

TEST_P(TakingTurns, AStrayPhotoOnTheBareMountPointDropsNothing) {
  rename("usb", "a");
  paint("usb/0.jpg", 0);  // even a copy of one of the drive's
  paint("usb/stray.jpg", 20);
  EXPECT_EQ(build().photos, 5);
  swap("bare", "a");
  EXPECT_EQ(build().photos, 5);
  EXPECT_EQ(best_for(20), "usb/stray.jpg");
}

TEST_P(TakingTurns, AFolderThatIsRestoredFromABackupIsNotIndexedTwice) {
  paint_album("usb/private", 2, 20);
  build({"usb"}, {"usb/private"});
  fs::copy(root / "usb", root / "backup", fs::copy_options::recursive);
  swap("broken", "backup");
  EXPECT_EQ(build().unchanged, 4);
  EXPECT_EQ(said, "");
  erase("usb/0.jpg");
  EXPECT_EQ(build().photos, 3);
}

TEST_P(TakingTurns, RenamingEveryPhotoIsNoChangeOfDrive) {
  for (const std::string name : {"0", "1", "2", "3"})
    rename("usb/" + name + ".jpg", "usb/sorted/new-" + name + ".jpg");
  EXPECT_EQ(build().moved, 4);
  EXPECT_EQ(indexed().size(), 4);
}

TEST_P(TakingTurns, RemovedPhotosStayOutWhenAFolderAroundThemIsRenamed) {
  paint_album("usb/x/private", 2, 20);
  paint_album("usb/x", 2, 30);
  build();
  build({}, {"usb/x/private", "usb/x/1.jpg"});
  rename("usb/x", "usb/y");
  paint("usb/y/private/later.jpg", 40);
  paint("usb/x/private/new.jpg", 41);
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(build().photos, 5);
    EXPECT_THAT(Index(models).info().excluded,
                testing::UnorderedElementsAreArray(
                    paths({"usb/x/1.jpg", "usb/x/private", "usb/y/1.jpg", "usb/y/private"})));
  }
  EXPECT_EQ(build({"usb/y/private"}).added, 3);
}

TEST_P(TakingTurns, RemovedPhotosStayOutWhenTheyAreCopiedAndDeletedButACopyBesideThemIsIndexed) {
  paint_album("usb/x/private", 2, 20);
  build({"usb"}, {"usb/x/private"});
  fs::copy(root / "usb/x", root / "usb/y", fs::copy_options::recursive);
  erase("usb/x");
  EXPECT_EQ(build().photos, 4);
  fs::copy(root / "usb/y", root / "usb/z", fs::copy_options::recursive);
  EXPECT_EQ(build().added, 2);
}

TEST_P(TakingTurns, AnIndexedTwinOfARemovedPhotoIsNotDroppedWhenItMoves) {
  paint("usb/copies/0.jpg", 0);
  build();
  build({}, {"usb/copies/0.jpg"});
  erase("usb/copies");
  rename("usb/0.jpg", "usb/album/0.jpg");
  EXPECT_EQ(build().moved, 1);
}

TEST_P(TakingTurns, APhotoThatWasRemovedFromOneDriveDoesNotKeepItsNamesakeOut) {
  build({}, {"usb/1.jpg"});
  swap("a", "b");
  EXPECT_EQ(build().added, 3);
  swap("b", "a");
  EXPECT_EQ(build().photos, 6);
}

TEST_P(TakingTurns, ARemovedDriveStaysOutButOtherPhotosAtItsPathComeIn) {
  paint("media/a.jpg", 20);
  fs::create_directory_symlink("../usb", root / "media/link");
  build({}, {"usb"});
  build({"media"});
  build({"media/link"});
  rename("usb", "a");
  EXPECT_EQ(build({}, {"media/link"}).removed, 4);
  EXPECT_THAT(Index(models).info().excluded, testing::Contains(root / "media/link"));
  rename("b", "usb");
  EXPECT_EQ(build().added, 3);
  swap("b", "a");
  EXPECT_EQ(build().added, 0);
}

TEST_P(TakingTurns, NamingAnotherDriveDoesNotBringARemovedOneBack) {
  paint("home/a.jpg", 20);
  build({"home"}, {"usb"});
  swap("a", "b");
  EXPECT_EQ(build({"usb"}).added, 3);
  swap("b", "a");
  EXPECT_EQ(build().photos, 4);
  EXPECT_EQ(build({"usb"}).added, 4);
}

TEST_P(TakingTurns, RemovingAPhotoLeavesItsNamesakeOnAnUnpluggedDrive) {
  swap("a", "b");
  build();
  EXPECT_EQ(build({}, {"usb/1.jpg"}).removed, 1);
  EXPECT_EQ(best_for(1), "usb/1.jpg");
  swap("b", "a");
  EXPECT_EQ(build().photos, 6);
}

TEST_P(TakingTurns, ARemovedFolderStaysOutUnderANewNameAndWhenABackupBringsItBack) {
  paint_album("usb/private", 2, 20);
  build({"usb"}, {"usb/private"});
  fs::copy(root / "usb/private", root / "backup");
  fs::copy(root / "usb/private", root / "usb/renamed");
  erase("usb/private");
  EXPECT_EQ(build().added, 0);
  rename("backup", "usb/private");
  EXPECT_EQ(build().added, 0);
  erase("usb/private");
  EXPECT_EQ(build({"usb/renamed"}).added, 2);
  rename("usb/renamed", "usb/wanted");
  EXPECT_EQ(build().moved, 2);
}

TEST_P(TakingTurns, APhotoThatWasNamedInsideARemovedFolderMovesWithIt) {
  paint_album("usb/x/private", 2, 20);
  build({"usb"}, {"usb/x/private"});
  build({"usb/x/private/0.jpg"});
  rename("usb/x", "usb/y");
  EXPECT_EQ(build().moved, 1);
  EXPECT_EQ(build().photos, 5);
  EXPECT_EQ(best_for(20), "usb/y/private/0.jpg");
}

TEST_P(TakingTurns, NewTrainingWaitsForBothDrives) {
  swap("a", "b");
  build();
  store_vocabulary(models, small_vocabulary(1), {});
  build();
  EXPECT_THAT(said, testing::ContainsRegex("for want of 4 photos.*take it out with .*drop.unplugged"));
  swap("b", "a");
  EXPECT_EQ(build().photos, 7);
  EXPECT_EQ(snapshot_of(Index(models)).vocabulary().id(), small_vocabulary(1).id());
}

INSTANTIATE_TEST_SUITE_P(Identity, TakingTurns, testing::Bool());

struct KnownDrives : testing::Test, Workspace {
  KnownDrives() {
    paint_album("usb", 4);
    build({"usb"});
  }
};

TEST_F(KnownDrives, ABackupThatHasMostOfADrivesPhotosDoesNotDropTheRest) {
  paint_album("backup", 3);
  rename("usb", "away");
  rename("backup", "usb");
  EXPECT_EQ(build().photos, 4);
  EXPECT_THAT(said, HasSubstr("kept 1 photo"));
}

TEST_F(KnownDrives, AFolderThatIsEmptiedAndFilledAgainIsTheSameFolder) {
  for (const std::string name : {"0", "1", "2", "3"}) erase("usb/" + name + ".jpg");
  paint("usb/new.jpg", 10);
  EXPECT_EQ(build().dropped, 4);
}

TEST_F(KnownDrives, PhotosThatLeaveAFolderEmptyAreFollowed) {
  paint("home/a.jpg", 20);
  build({"home"});
  for (const std::string name : {"0", "1", "2"}) rename("usb/" + name + ".jpg", "home/" + name + ".jpg");
  rename("usb/3.jpg", "away.jpg");
  const UpdateReport report = build();
  EXPECT_THAT((std::vector{report.moved, report.unchanged, report.photos}), ElementsAre(3, 2, 5));
}

TEST_F(KnownDrives, AFolderThatWasNamedInsideARemovedOneMovesWithIt) {
  paint("usb/x/private/a.jpg", 20);
  paint("usb/x/private/shown/b.jpg", 21);
  build({"usb"}, {"usb/x/private"});
  build({"usb/x/private/shown"});
  rename("usb/x", "usb/y");
  build();
  paint("usb/y/private/shown/c.jpg", 22);
  EXPECT_EQ(build().photos, 6);
  EXPECT_THAT(said, IsEmpty());
  EXPECT_EQ(best_for(21), "usb/y/private/shown/b.jpg");
}

TEST_F(KnownDrives, ARemovalOfFormat1FollowsThePhotosAroundIt) {
  paint_album("usb/x", 1, 10);
  build();
  paint_album("usb/x/private", 2, 20);
  {
    const WriteLock lock(models);
    Writer writer(lock, {});
    Places places = writer.places();
    places.exclusions.push_back({root / "usb/x/private", kSystemRoot, {}});
    writer.set_places(places);
    writer.commit();
  }
  rename("usb/x", "usb/y");
  EXPECT_EQ(build().photos, 5);
  EXPECT_EQ(Index(models).info().excluded, paths({"usb/y/private"}));
}

TEST_F(KnownDrives, ADriveAtAnotherMountPointIsFollowed) {
  remove({"usb/3.jpg"});
  rename("usb", "other");
  EXPECT_EQ(build({"other"}).unchanged, 3);
  EXPECT_THAT(indexed(), ElementsAre("other/0.jpg", "other/1.jpg", "other/2.jpg"));
  EXPECT_EQ(Index(models).info().folders, paths({"other"}));
  build();
  EXPECT_THAT(said, IsEmpty());
  EXPECT_EQ(indexed().size(), 3);
}

}  // namespace
}  // namespace bow
