#include <fcntl.h>

#include <future>
#include <thread>

#include "bow/extract/media/folder_listing.h"
#include "bow/invindex/info.h"
#include "bow/invindex/uploads.h"
#include "bow/invindex/write/writer.h"
#include "bow/search/collection.h"
#include "bow/tests/invindex/workspace.h"

namespace bow {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

void flip_byte(const fs::path& file, size_t offset) {
  File(file, O_WRONLY).write_at(offset, std::string(1, static_cast<char>(~read_file(file).at(offset))));
}

struct Faults : testing::Test, Workspace {
  Faults() {
    paint_album("photos", 4);
    paint("single.jpg", 10);
    store_vocabulary(models, small_vocabulary(), paths({"photos"}));
    build({"photos", "single.jpg"});
  }

  fs::path file_starting(const std::string& prefix) const {
    for (const auto& entry : fs::recursive_directory_iterator(models.root())) {
      if (entry.path().filename().native().starts_with(prefix)) return entry.path();
    }
    throw Error("no file starts with " + prefix);
  }

  /// Damage as a failing disk does it: the times of the file give no sign.
  void rot(const fs::path& segment, size_t offset) const {
    flip_byte(segment, offset);
    Manifest manifest = open_commit(models).manifest;
    manifest.generations[0].segments.at(0).segment.stamp = stamp_of(segment);
    for (const fs::path& file : {models.manifest_file(), models.manifest_copy()})
      write_atomically(file, save_manifest(manifest));
  }
};

TEST_F(Faults, ASecondWriterIsToldAndAReaderIsNotHeldUp) {
  const WriteLock first(models);
  EXPECT_THAT([&] { build(); }, ThrowsMessage<BusyError>(HasSubstr("another process is writing")));
  EXPECT_EQ(best_for(1), "photos/1.jpg");
}

TEST_F(Faults, AnOpenIndexAnswersAfterItsFilesAreDeleted) {
  const Index index(models);
  remove({"photos", "single.jpg"});
  EXPECT_FALSE(index.is_current());
  EXPECT_EQ(best_in(index, root / "photos/2.jpg").path, root / "photos/2.jpg");
}

TEST_F(Faults, ReadersBesideAWriterSeeOnlyWholeCommits) {
  std::atomic<bool> done = false;
  std::thread writer([&] {
    // Photos come and go in twos, so that the index always holds an odd number.
    for (int i = 0; i < 24; ++i) {
      paint_album("pairs/" + std::to_string(i), 2, 20);
      build({"pairs/" + std::to_string(i)});
      if (i % 3 == 2) remove({"pairs/" + std::to_string(i - 1)});
    }
    done = true;
  });
  do {
    EXPECT_NO_THROW({
      EXPECT_EQ(Index(models).photos().size() % 2, 1);
      EXPECT_THAT(check_models(models), IsEmpty());
    });
  } while (!done);
  writer.join();
  EXPECT_EQ(indexed().size(), 5 + 2 * 16);
}

TEST_F(Faults, WhatAKilledWriterLeftIsSweptAndNothingElse) {
  const std::string partial = root.write("models/index/.0123.partial", "half");
  const std::string orphan = root.write("models/index/segment-0000000000000001.bow", "never committed");
  const std::string note = root.write("models/index/notes.txt", "the user's");
  build();
  EXPECT_FALSE(fs::exists(partial) || fs::exists(orphan));
  EXPECT_TRUE(fs::exists(note));
}

TEST_F(Faults, EveryByteOfASegmentIsChecked) {
  const fs::path file = file_starting("segment-");
  const size_t size = fs::file_size(file);
  for (size_t offset = 0; offset < size; offset += offset < 600 || offset + 200 > size ? 1 : 97) {
    flip_byte(file, offset);
    EXPECT_THROW(Segment(file).storage()->check(), DamageError) << offset;
    flip_byte(file, offset);
  }
}

TEST_F(Faults, SilentDamageIsNeverScoredAndTheNextBuildRepairsIt) {
  const auto expected = ranking(1);
  const fs::path file = file_starting("segment-");
  rot(file, fs::file_size(file) - 1000);  // among the signatures
  EXPECT_THAT([&] { ranking(1); }, ThrowsMessage<DamageError>(HasSubstr("run bow-build-index")));
  build();
  EXPECT_EQ(ranking(1), expected);
}

TEST_F(Faults, ABuildThatMeetsSilentDamageRepairsIt) {
  rot(file_starting("segment-"), 2 * kBodyAlignment);  // the first byte after the header
  EXPECT_EQ(build().photos, 4);  // the paths were in that block, and single.jpg lies in no folder
  EXPECT_THAT(said, HasSubstr("name any that were added one by one"));
  EXPECT_THAT(check_models(models), IsEmpty());
}

TEST_F(Faults, ARepairWaitsForAnUnpluggedDrive) {
  const fs::path file = file_starting("segment-");
  flip_byte(file, fs::file_size(file) - 1000);
  rename("photos", "away");
  build();
  EXPECT_THAT(said, HasSubstr("still lacks 4 photos"));
  EXPECT_THAT(indexed(), ElementsAre("single.jpg"));
  rename("away", "photos");
  EXPECT_EQ(build().photos, 5);
  EXPECT_THAT(Index(models).info().advice, IsEmpty());
}

TEST_F(Faults, WithBothManifestsDamagedTheUserIsToldToNameTheFolders) {
  for (const fs::path& file : {models.manifest_file(), models.manifest_copy()}) flip_byte(file, 40);
  EXPECT_EQ(build().photos, 4);
  EXPECT_THAT(said, HasSubstr("name them to bow-build-index again"));
}

TEST_F(Faults, ADamagedVocabularyWithoutAnIndexAsksForTraining) {
  erase("models/index");
  flip_byte(models.trained_vocabulary_file(), 100);
  EXPECT_THAT([&] { build(); }, ThrowsMessage<DamageError>(HasSubstr("run bow-train again")));
}

enum class Harm { kFlipStart, kFlipMiddle, kFlipEnd, kCut, kEmpty, kGrow, kDelete };

void inflict(Harm harm, const fs::path& file) {
  const size_t size = fs::file_size(file);
  switch (harm) {
    case Harm::kFlipStart:
      return flip_byte(file, 8);
    case Harm::kFlipMiddle:
      return flip_byte(file, size / 2);
    case Harm::kFlipEnd:
      return flip_byte(file, size - 1);
    case Harm::kCut:
      return fs::resize_file(file, size / 2);
    case Harm::kEmpty:
      return fs::resize_file(file, 0);
    case Harm::kGrow:
      return fs::resize_file(file, size + 1);
    case Harm::kDelete:
      fs::remove(file);
  }
}

TEST_F(Faults, ASegmentThatShrinksUnderAnOpenIndexGivesAnErrorUntilItIsOpenedAgain) {
  Collection collection(models);
  const auto index = collection.latest();
  const std::string query = root / "photos/2.jpg";
  EXPECT_EQ(best_in(*index, query).path, query);
  const fs::path file = file_starting("segment-");
  const std::string backup = read_file(file);
  fs::resize_file(file, 0);
  EXPECT_THAT([&] { best_in(*index, query); }, ThrowsMessage<BusyError>(HasSubstr(file.string())));
  EXPECT_THROW(collection.latest(), DamageError);
  File(file, O_WRONLY).write_at(0, backup);
  EXPECT_THROW(best_in(*index, query), BusyError);
  EXPECT_EQ(best_in(*collection.latest(), query).path, query);
}

TEST_F(Faults, AnUploadIsNeverDeletedOnceAnotherCallerHasBeenToldThatItIsStored) {
  const std::string photo = painted_photo(30);
  std::future<Upload> rival;
  Monitor failing;
  failing.progress = [&](auto...) {
    rival = std::async(std::launch::async, [&] { return store_upload(models, "same.jpg", photo); });
    rival.wait_for(std::chrono::milliseconds(100));  // ample time to find the file, were there no lock
    throw Error("the disk is full");
  };
  EXPECT_THROW(update_index(models, {.uploads = {{"same.jpg", photo}}}, failing), Error);
  EXPECT_EQ(read_file(rival.get().path), photo);
}

TEST_F(Faults, APhotoThatCannotBeReadForNowIsKeptAndReadLater) {
  paint("photos/1.jpg", 20);
  monitor.reading = [](const std::string&) { throw UnreadablePhoto("memory ran short"); };
  EXPECT_EQ(build().dropped, 0);
  EXPECT_THAT(said, HasSubstr("photos/1.jpg: memory ran short"));
  EXPECT_EQ(best_for(1), "photos/1.jpg");
  monitor.reading = Monitor().reading;
  EXPECT_EQ(build().refreshed, 1);
}

struct Damage : Faults, testing::WithParamInterface<std::string> {};

TEST_P(Damage, IsNamedByTheCheckAndRepairedByTheNextBuild) {
  remove({"single.jpg", "photos/3.jpg"});
  const auto expected = ranking(1);
  const bool optional =
      GetParam() == "manifest-copy" || GetParam() == "vocabulary." || GetParam() == "trained";
  for (int harm = 0; harm <= static_cast<int>(Harm::kDelete); ++harm) {
    SCOPED_TRACE(harm);
    store_vocabulary(models, small_vocabulary(), paths({"photos"}));
    if (GetParam() == "files-") {
      fs::permissions(root / "photos/0.jpg", fs::perms::others_exec, fs::perm_options::add);
      build();
    }
    const fs::path file = file_starting(GetParam());
    inflict(static_cast<Harm>(harm), file);
    if (!optional || fs::exists(file)) {
      EXPECT_THAT(check_models(models), Contains(HasSubstr(file.string() + " is damaged")));
    }
    build();
    EXPECT_THAT(check_models(models), IsEmpty());
    EXPECT_EQ(ranking(1), expected);
  }
}

INSTANTIATE_TEST_SUITE_P(Files, Damage,
                         testing::Values("segment-", "files-", "manifest.", "manifest-copy", "vocabulary-",
                                         "vocabulary.", "trained"));

TEST_F(Faults, AnIndexThatLosesEveryCopyOfItsVocabularyIsBuiltAgain) {
  fs::remove(models.trained_vocabulary_file());
  fs::remove(file_starting("vocabulary-"));
  EXPECT_EQ(build().photos, 5);
  EXPECT_EQ(best_for(10), "single.jpg");
}

}  // namespace
}  // namespace bow
