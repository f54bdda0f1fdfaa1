#include "bow/base/io/files.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/mman.h>

#include "bow/base/io/archive.h"
#include "bow/base/io/envelope.h"
#include "bow/base/os/child_process.h"
#include "bow/base/os/mapped_file.h"
#include "bow/tests/support/temp_folder.h"

namespace bow {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, AnAtomicFileAppearsOnlyOnCommitAndLeavesNoTrace) {
  const TempFolder folder;
  const std::string path = folder.write("file", "old");
  AtomicFile(path).write_at(0, "abandoned");
  AtomicFile file(path);
  file.write_at(0, "new");
  EXPECT_EQ(read_file(path), "old");
  file.commit();
  EXPECT_EQ(read_file(path), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, AMappedFileOutlivesItsName) {
  const TempFolder folder;
  const MappedFile map(folder.write("file", "bytes"));
  fs::remove(folder / "file");
  EXPECT_EQ(map.bytes(), "bytes");
  EXPECT_EQ(MappedFile(folder.write("empty", "")).bytes(), "");
}

TEST(Files, AMappedFileThatShrinksGivesAnErrorAndNoSignal) {
  const TempFolder folder;
  for (const size_t size : {0, 70'000, 99'990}) {
    const MappedFile map(folder.write("file", std::string(100'000, 'x')));
    EXPECT_NO_THROW(map.require_intact());
    fs::resize_file(folder / "file", size);
    EXPECT_EQ(map.bytes().back(), '\0');
    EXPECT_THAT([&] { map.require_intact(); }, ThrowsMessage<BusyError>(HasSubstr(folder / "file")));
  }
}

TEST(Files, AnyOtherBusErrorStillEndsTheProcess) {
  const TempFolder folder;
  const MappedFile ours(folder.write("ours", "bytes"));
  const File theirs(folder.write("theirs", ""), O_RDONLY);
  const auto* past_the_end =
      static_cast<volatile char*>(::mmap(nullptr, 4096, PROT_READ, MAP_SHARED, theirs.handle(), 0));
  EXPECT_TRUE(crashes([&] { std::ignore = char{*past_the_end}; }, std::chrono::seconds(60)));
  EXPECT_FALSE(crashes([] { throw Error("no crash"); }, std::chrono::seconds(60)));
  EXPECT_DEATH(std::ignore = char{*past_the_end}, "");
}

TEST(Files, ReadingStopsAtTheLimitAndErrorsNameTheFile) {
  const TempFolder folder;
  EXPECT_EQ(read_file(folder.write("file", "four"), 4), "four");
  EXPECT_THROW(read_file(folder / "file", 3), Error);
  EXPECT_THROW(read_file("/dev/zero", 1000), Error);
  EXPECT_THAT([&] { read_file(folder / "none"); }, ThrowsMessage<Error>(HasSubstr(folder / "none")));
}

TEST(Files, AFolderHoldsPathsAndNotNamesThatStartAlike) {
  EXPECT_TRUE(is_under("/a/b", "/a"));
  EXPECT_TRUE(is_under("/a", "/a"));
  EXPECT_TRUE(is_under("/a", "/"));
  EXPECT_FALSE(is_under("/ab", "/a"));
}

TEST(Files, ARealPathResolvesLinkedFoldersButNotALinkedFile) {
  const TempFolder folder;
  folder.write("real/photo", "");
  fs::create_directory_symlink("real", folder / "link");
  fs::create_symlink("photo", folder / "real/alias");
  EXPECT_EQ(real_path(folder / "link/alias"), folder / "real/alias");
  EXPECT_EQ(real_path(folder / "link/"), folder / "real");
  EXPECT_EQ(absolute_path(folder / "link/./x/../"), folder / "link");
}

constexpr FileKind kTestFile{"TESTFILE", 2};

TEST(Envelope, AnOlderVersionIsReadAndANewerOneIsRefusedByName) {
  EXPECT_EQ(unseal(kTestFile, seal({kTestFile.magic, 1}, "old"), "f").version, 1);
  EXPECT_THAT(
      [] {
        unseal(kTestFile, seal({kTestFile.magic, 3}, "new"), "f");
      },
      ThrowsMessage<Error>(HasSubstr("f has format 3")));
}

TEST(Envelope, AnyChangeOfABitOrOfTheLengthIsDamage) {
  const std::string sealed = seal(kTestFile, "payload");
  EXPECT_EQ(unseal(kTestFile, sealed, "f").payload, "payload");
  for (size_t bit = 0; bit < 8 * sealed.size(); ++bit) {
    std::string changed = sealed;
    changed[bit / 8] = static_cast<char>(changed[bit / 8] ^ 1 << bit % 8);
    EXPECT_THROW(unseal(kTestFile, changed, "f"), DamageError);
    EXPECT_THROW(unseal(kTestFile, sealed.substr(0, bit / 8), "f"), DamageError);
  }
  EXPECT_THROW(unseal(kTestFile, sealed + '\0', "f"), DamageError);
}

struct Stored {
  uint16_t number = 0;
  std::vector<std::string> words;
};

void describe(auto& fields, Stored& stored) { fields(stored.number, stored.words); }

TEST(Archive, HoldsBareNumbersAndCountedLists) {
  const std::string bytes(
      "\2\1"
      "\1\0\0\0\0\0\0\0"
      "\2\0\0\0\0\0\0\0"
      "hi",
      20);
  EXPECT_EQ(serialise(Stored{0x102, {"hi"}}), bytes);
  EXPECT_THAT(deserialise<Stored>(bytes).words, testing::ElementsAre("hi"));
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(deserialise<Stored>(bytes.substr(0, size)), DamageError);
}

TEST(Archive, RefusesAHugeCountBeforeAllocating) {
  EXPECT_THROW(deserialise<Stored>(std::string(10, '\x7f')), DamageError);
}

}  // namespace
}  // namespace bow
