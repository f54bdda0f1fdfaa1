// What format 2 can hold, whether or not a decoder makes it yet.

#include "bow/base/io/bytes.h"
#include "bow/invindex/format/segment_writer.h"
#include "bow/invindex/write/writer.h"
#include "bow/tests/invindex/workspace.h"

namespace bow {
namespace {

using testing::ElementsAre;

/// A file with one item for each seed: pages, and a tile at the end.
FileRecord book(const std::string& path, const std::vector<uint64_t>& seeds) {
  FileRecord record{{kSystemRoot, path, 1, 1}, checksum(path), {}};
  for (const uint64_t seed : seeds) {
    record.items.push_back(analyse_file(painted_photo(seed), small_vocabulary()).items[0]);
    record.items.back().location.page = static_cast<uint32_t>(record.items.size());
  }
  record.items.back().location.tile = {10, 20, 160, 120};
  return record;
}

struct Format : testing::Test, Workspace {};

TEST_F(Format, AFilesItemsAreRenamedRemovedAndMergedTogether) {
  const WriteLock lock(models);
  Writer writer(lock, {});
  writer.generations.push_back({models.trained_vocabulary(), {}});
  Snapshot& snapshot = writer.generations[0];
  writer.add(0, {book("a.pdf", {1, 2, 3}), book("b.pdf", {4, 5}), book("c.pdf", {6, 7, 8})});
  writer.commit();
  const auto counts = [&] {
    return std::vector{Index(models).info().images, Index(models).info().items,
                       snapshot_of(Index(models)).size()};
  };
  EXPECT_THAT(counts(), ElementsAre(3, 5, 8));

  snapshot = snapshot.with_rows({{2, {kSystemRoot, "d.pdf", 1, 1}}}).without(std::vector<FileId>{0});
  writer.commit();
  EXPECT_THAT(counts(), ElementsAre(2, 3, 5));
  const auto expected = ranking(7);
  writer.tidy({});
  ASSERT_EQ(snapshot.id_count(), 5);
  EXPECT_EQ(ranking(7), expected);
  EXPECT_THAT(best_for(7), testing::EndsWith("/d.pdf"));
  const FileRecord written = book("c.pdf", {6, 7, 8});
  const FileRecord read = snapshot.record(1);
  ASSERT_EQ(read.items.size(), 3);
  for (size_t i = 0; i < 3; ++i) {
    const auto fields = [](const ItemRecord& item) {
      return std::tie(item.size, item.location, item.bag.words, item.bag.counts, item.bag.signatures,
                      item.layout, item.appearance);
    };
    EXPECT_TRUE(fields(read.items[i]) == fields(written.items[i])) << i;
  }
}

TEST_F(Format, ATinySegmentHasNoTableOverAllWords) {
  const auto vocabulary = builtin_vocabulary();
  const FileRecord record = analyse_file(painted_photo(1), *vocabulary);
  const fs::path file = write_segment(root.path(), *vocabulary, {record});
  EXPECT_LT(fs::file_size(file), vocabulary->size());
  const Segment segment(file);
  const std::vector<WordId>& words = record.items[0].bag.words;
  EXPECT_EQ(segment.used_words(), words);
  for (WordId word = 0; word < vocabulary->size(); ++word)
    ASSERT_EQ(segment.list_size(word), std::ranges::count(words, word));
}

TEST_F(Format, SectionsThatAReaderDoesNotKnowAreIgnored) {
  const std::vector<FileRow> rows = {{3, "a.jpg", 5, 7}};
  SectionWriter out(root / "table", kFileTableFile, {1, 2, 1, 0, 0}, 40);
  for (int i = 0; i < 30; ++i)
    out.section("LATER" + std::to_string(i), [&] { out.put("from a later version"); });
  write_file_rows(out, rows);
  out.commit();
  EXPECT_EQ(stored_file_table(std::make_shared<SectionFile>(root / "table", kFileTableFile), 1)->row(0),
            rows[0]);
}

}  // namespace
}  // namespace bow
