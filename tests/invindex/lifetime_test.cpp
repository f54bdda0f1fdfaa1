// What happens to an index over the years: it moves, it is trained again, and workers feed it.

#include "bow/base/parallel.h"
#include "bow/invindex/info.h"
#include "bow/invindex/staging.h"
#include "bow/invindex/sync/staged.h"
#include "bow/invindex/sync/training_folders.h"
#include "bow/search/index_state.h"
#include "bow/tests/invindex/workspace.h"

namespace bow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct Moving : testing::Test, Workspace {
  Moving() {
    paint_album("home/photos", 3);
    paint_album("drive", 1, 10);
    move_models("home/photos/models");
    build({"home/photos", "drive"}, {"home/photos/2.jpg"});
  }

  void move_models(const std::string& to) {
    rename(name_of(models.root()), to);
    models = Models(root / to);
  }
};

TEST_F(Moving, PhotosThatMoveWithTheirModelsAreFoundWithoutABuild) {
  rename("home/photos", "new/place/pictures");
  models = Models(root / "new/place/pictures/models");
  const Names expected = {"drive/0.jpg", "new/place/pictures/0.jpg", "new/place/pictures/1.jpg"};
  EXPECT_EQ(indexed(), expected);
  EXPECT_EQ(build().unchanged, 3);
  EXPECT_EQ(indexed(), expected);
  EXPECT_EQ(said, "");
}

TEST_F(Moving, ModelsBesideThePhotosFollowTwoMovesInARow) {
  move_models("home/models");
  build();
  for (const auto& [from, to] :
       {std::pair<std::string, std::string>("home", "second"), {"second", "third"}}) {
    rename(from, to);
    models = Models(root / (to + "/models"));
    EXPECT_EQ(build().unchanged, 3);
    EXPECT_EQ(best_for(1), to + "/photos/1.jpg");
  }
}

TEST_F(Moving, ModelsThatMoveAloneKeepTheirPhotosEvenAmongNamesakes) {
  const Names expected = indexed();
  paint_album("other/pictures", 3, 20);
  move_models("other/pictures/models");
  EXPECT_EQ(indexed(), expected);
  EXPECT_EQ(build().unchanged, 3);
}

TEST_F(Moving, EachAlbumIsFollowedWhetherOrNotMostCameAlong) {
  erase("home");
  for (const size_t staying : {1, 5}) {
    erase("new");
    erase("old");
    paint_album("old/goes", 3);
    paint_album("old/stays", staying, 10);
    models = Models(root / "old/models");
    build({"old"});
    rename("old/goes", "new/goes");
    move_models("new/models");
    fs::create_directory(root / "new/stays");
    EXPECT_EQ(best_for(1), "new/goes/1.jpg");
    EXPECT_EQ(best_for(10), "old/stays/0.jpg");
    paint("new/goes/more.jpg", 30);
    paint("old/stays/more.jpg", 31);
    const UpdateReport report = build();
    EXPECT_EQ(report.unchanged, 3 + staying);
    EXPECT_EQ(report.added, 2);
  }
}

TEST_F(Moving, LoosePhotosThatStayBehindKeepTheirPaths) {
  erase("home");
  paint_album("old/a", 3);
  paint_album("old/b", 3, 10);
  paint_album("old", 2, 20);
  paint("old/a/private.jpg", 30);
  models = Models(root / "old/models");
  build({"old"}, {"old/a/private.jpg"});
  paint("new/not-ours.jpg", 40);
  for (const std::string name : {"a", "b"}) rename("old/" + name, "new/" + name);
  move_models("new/models");
  const Names expected = {"new/a/0.jpg", "new/a/1.jpg", "new/a/2.jpg", "new/b/0.jpg",
                          "new/b/1.jpg", "new/b/2.jpg", "old/0.jpg",   "old/1.jpg"};
  EXPECT_EQ(indexed(), expected);
  EXPECT_EQ(build().unchanged, 8);
  EXPECT_EQ(indexed(), expected);
}

TEST_F(Moving, ModelsDoNotTakeNamesakesForThePhotosOfAnUnpluggedDrive) {
  const Names expected = indexed();
  paint_album("other/pictures", 3, 20);
  move_models("other/pictures/models");
  rename("home", "away");
  EXPECT_EQ(indexed(), expected);
}

TEST_F(Moving, ACopyAndItsOriginalEachHaveTheirOwnPhotos) {
  fs::copy(root / "home", root / "backup", fs::copy_options::recursive);
  EXPECT_EQ(best_for(1), "home/photos/1.jpg");
  models = Models(root / "backup/photos/models");
  EXPECT_EQ(build().unchanged, 3);
  EXPECT_THAT(indexed(), ElementsAre("backup/photos/0.jpg", "backup/photos/1.jpg", "drive/0.jpg"));
}

TEST_F(Moving, TheFolderOfTrainingFollowsBeforeThereIsAnIndex) {
  erase("home/photos/models/index");
  store_vocabulary(models, small_vocabulary(), paths({"home/photos"}));
  fs::copy(root / "home/photos", root / "copy", fs::copy_options::recursive);
  EXPECT_EQ(starting_folders(Models(root / "copy/models")), paths({"copy"}));
  move_models("drive/models");
  EXPECT_EQ(starting_folders(models), paths({"home/photos"}));
  rename("copy", "moved");
  erase("home");
  EXPECT_EQ(starting_folders(Models(root / "moved/models")), paths({"moved"}));
}

struct Retraining : testing::Test, Workspace {
  Retraining() {
    paint_album("home", 3);
    paint_album("drive", 2, 10);
    build({"home", "drive"});
    store_vocabulary(models, small_vocabulary(1), {});
  }

  bool uses(uint64_t seed) const {
    return snapshot_of(Index(models)).vocabulary().id() == small_vocabulary(seed).id();
  }
};

TEST_F(Retraining, TheOldIndexAnswersUntilTheBuildReplacesIt) {
  EXPECT_TRUE(uses(0));
  EXPECT_EQ(best_for(10), "drive/0.jpg");
  EXPECT_EQ(build({"home/0.jpg"}).photos, 5);
  EXPECT_TRUE(uses(1));
  EXPECT_FALSE(fs::exists(models.vocabulary_file(small_vocabulary(0).id())));
}

TEST_F(Retraining, WaitsForAnUnpluggedDriveAndStaysCurrentMeanwhile) {
  rename("drive", "away");
  paint("home/new.jpg", 20);
  erase("home/0.jpg");
  build();
  EXPECT_THAT(said, HasSubstr("the old index keeps answering"));
  EXPECT_TRUE(uses(0));
  const Names expected = {"drive/0.jpg", "drive/1.jpg", "home/1.jpg", "home/2.jpg", "home/new.jpg"};
  EXPECT_EQ(indexed(), expected);
  // The two drives need never be plugged in together.
  rename("away", "drive");
  rename("home", "away");
  EXPECT_EQ(build().added, 2);
  EXPECT_TRUE(uses(1));
  EXPECT_EQ(indexed(), expected);
}

TEST_F(Retraining, ReadsWhatTheIndexHoldsAndSaysThatItWaits) {
  EXPECT_THAT(Index(models).info().advice, ElementsAre(HasSubstr("a new vocabulary")));
  paint("single.jpg", 20);
  build({"single.jpg"}, {"drive", "home/1.jpg"});
  EXPECT_THAT(Index(models).info().advice, IsEmpty());
  EXPECT_EQ(training_photos(models, {}, monitor), paths({"home/0.jpg", "home/2.jpg", "single.jpg"}));
}

TEST_F(Retraining, EndsOnceTheMissingDriveIsRemoved) {
  erase("drive");
  build();
  remove({"drive"});
  EXPECT_EQ(build().unchanged, 3);
  EXPECT_TRUE(uses(1));
}

TEST_F(Retraining, GoesOnWhereItWasInterrupted) {
  limit_threads(1);
  EXPECT_TRUE(update_index(models, {}, stopping_after(2)).interrupted);
  limit_threads(0);
  EXPECT_TRUE(uses(0));
  EXPECT_EQ(indexed().size(), 5);
  EXPECT_EQ(build().added, 3);
  EXPECT_TRUE(uses(1));
}

TEST_F(Retraining, ThatFailsLeavesTheVocabulary) {
  TrainOptions options;
  options.k = 100'000;
  EXPECT_THAT([&] { train(models, {}, options); }, ThrowsMessage<Error>(HasSubstr("lower `k`")));
  EXPECT_EQ(models.trained_vocabulary()->id(), small_vocabulary(1).id());
}

TEST_F(Retraining, StagedWorkSurvivesAnUpdateThatKeepsTheOldVocabulary) {
  stage_photos(models, *target_vocabulary(models), photos_to_index(models, {}));
  paint("home/new.jpg", 20);
  update_index(models, {paths({"home/new.jpg"}), {}, false});
  EXPECT_TRUE(uses(0));
  EXPECT_EQ(photos_to_index(models, {}), paths({"home/new.jpg"}));
}

struct Rebuilding : testing::Test, Workspace {
  Rebuilding() {
    paint_album("home", 3);
    paint_album("drive", 2, 10);
    paint("single.jpg", 20);
    build({"home", "drive", "single.jpg"}, {"home/2.jpg"});
    update_index(models, {.uploads = {{"upload.jpg", painted_photo(30)}}});
    first_segment = snapshot_of(Index(models)).parts()[0].segment->id();
  }

  bool is_rebuilt() const { return !fs::exists(models.segment_file(first_segment)); }

  uint64_t first_segment = 0;
};

TEST_F(Rebuilding, KeepsFoldersRemovalsAndUploadsAndRanksAsBefore) {
  const auto expected = ranking(30);
  EXPECT_EQ(update_index(models, {.rebuild = true}).added, 6);
  EXPECT_TRUE(is_rebuilt());
  EXPECT_EQ(ranking(30), expected);
  const IndexInfo info = Index(models).info();
  EXPECT_EQ(info.folders, paths({"drive", "home"}));
  EXPECT_EQ(info.excluded, paths({"home/2.jpg"}));
}

TEST_F(Rebuilding, LetsTheOldIndexAnswerUntilEveryDriveHasBeenRead) {
  const auto expected = ranking(10);
  rename("drive", "away");
  update_index(models, {.rebuild = true});
  EXPECT_FALSE(is_rebuilt());
  EXPECT_EQ(ranking(10), expected);
  EXPECT_THAT(Index(models).info().advice, ElementsAre(HasSubstr("the rebuilt index takes over")));
  rename("away", "drive");
  EXPECT_EQ(build().added, 2);
  EXPECT_TRUE(is_rebuilt());
  EXPECT_EQ(ranking(10), expected);
}

TEST_F(Rebuilding, CanBeStagedByWorkers) {
  begin_update(models, {.rebuild = true});
  EXPECT_EQ(stage_photos(models, *target_vocabulary(models), photos_to_index(models, {})), 6);
  monitor.reading = [](const std::string& path) { ADD_FAILURE() << path << " was read again"; };
  EXPECT_EQ(build().photos, 6);
  EXPECT_TRUE(is_rebuilt());
}

struct Staging : testing::Test, Workspace {
  Staging() { paint_album("photos", 4); }

  size_t stage(const Names& names) const { return stage_photos(models, small_vocabulary(), paths(names)); }
};

TEST_F(Staging, PublishesEachPhotoOnceAndRanksAsAPlainBuild) {
  EXPECT_EQ(photos_to_index(models, paths({"photos"})).size(), 4);
  stage({"photos/0.jpg", "photos/1.jpg"});
  EXPECT_EQ(stage({"photos/1.jpg", "photos/2.jpg", "photos/none.jpg"}), 2);
  EXPECT_EQ(photos_to_index(models, paths({"photos"})), paths({"photos/3.jpg"}));
  EXPECT_THROW(indexed(), NoIndex);
  EXPECT_EQ(build({"photos"}).added, 4);
  EXPECT_TRUE(fs::is_empty(models.staging()));
  const auto staged = ranking(1);
  erase("models/index");
  build({"photos"});
  EXPECT_EQ(ranking(1), staged);
}

TEST_F(Staging, LeavesOutWhatChangedOrWasRemovedSince) {
  paint_album("photos/private", 1, 10);
  build({"photos/0.jpg"});
  stage({"photos/1.jpg", "photos/2.jpg", "photos/private/0.jpg"});
  paint("photos/1.jpg", 20);
  erase("photos/2.jpg");
  remove({"photos/private"});
  build({"photos"});
  EXPECT_THAT(indexed(), ElementsAre("photos/0.jpg", "photos/1.jpg", "photos/3.jpg"));
  EXPECT_EQ(best_for(20), "photos/1.jpg");
}

TEST_F(Staging, SweepsTheUnfinishedFileOfADeadWorkerOnly) {
  const std::string fresh = root.write("models/index/staged/.1.partial", "");
  const std::string stale = root.write("models/index/staged/.2.partial", "");
  fs::last_write_time(stale, fs::last_write_time(stale) - std::chrono::hours(48));
  build({"photos"});
  EXPECT_TRUE(fs::exists(fresh));
  EXPECT_FALSE(fs::exists(stale));
}

TEST_F(Staging, DiscardsDamagedSegmentsAndThoseOfAnotherVocabulary) {
  stage({"photos/0.jpg"});
  fs::resize_file(*fs::directory_iterator(models.staging()), 1000);
  stage_photos(models, small_vocabulary(1), paths({"photos/1.jpg"}));
  EXPECT_THAT(staged_segments(models, small_vocabulary()), IsEmpty());
  EXPECT_EQ(build({"photos"}).added, 4);
}

}  // namespace
}  // namespace bow
