// What format 2 can hold, whether or not a decoder makes it yet.

#include "bow/base/io/bytes.h"
#include "bow/base/support/random.h"
#include "bow/invindex/format/segment_writer.h"
#include "bow/invindex/write/writer.h"
#include "bow/tests/invindex/workspace.h"
#include "bow/tests/support/property.h"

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
      return std::tie(item.size, item.location, item.bag, item.features, item.appearance);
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
  const ItemLists& lists = segment.postings().lists;
  const std::vector<WordId>& words = record.items[0].features.words;
  EXPECT_THAT(lists.used_words(), testing::ElementsAreArray(std::set(words.begin(), words.end())));
  for (WordId word = 0; word < vocabulary->posting_lists(); ++word)
    ASSERT_EQ(lists.range(word).count, std::ranges::count(words, word));
}

TEST_F(Format, AnItemsEntriesAreFoundHoweverUnevenTheListsAre) {
  expect_property(60, [] {
    std::vector<LocalFeatures> items(any_between(1, 400));
    Random random(any_between(0, 1000));
    const size_t crowded = random() % items.size();
    for (size_t item = 0; item < items.size(); ++item) {
      for (WordId word = 0; word < 3; ++word)
        items[item].words.insert(items[item].words.end(),
                                 random() % (item / 9 == crowded / 9 ? 60 : word + 2), word);
      for (size_t i = 0; i < items[item].words.size(); ++i) items[item].signatures.push_back(random());
      items[item].keypoints.resize(items[item].words.size());
    }
    const Postings postings =
        invert_features(items.size(), 3, [&](size_t item) -> const LocalFeatures& { return items[item]; });
    for (size_t item = 0; item < items.size(); ++item) {
      std::vector<WordRun> runs = unpack_words(pack_words({}, items[item].words), 3);
      const auto find = [&] { return postings.lists.find(static_cast<LocalId>(item), items.size(), runs); };
      const std::vector<uint32_t> places = find().value();
      std::vector<Signature> found;
      for (size_t i = 0; i < runs.size(); ++i)
        std::ranges::copy(postings.signatures.read(places[i], runs[i].postings), std::back_inserter(found));
      RC_ASSERT(found == items[item].signatures);
      if (runs.empty()) continue;
      ++runs[0].postings;
      RC_ASSERT(!find().has_value());
    }
  });
}

TEST_F(Format, AForestsHistogramsSurviveMerging) {
  TrainOptions options{.method = Method::kForest, .forest = {.trees = 3, .height = 4}};
  const Features features = extract_features(to_grey(painted_image(9, {320, 240})), options.extractor);
  const auto forest = learn_vocabulary(features.descriptors, 1, options);
  const FileRecord record = analyse_file(painted_photo(1), *forest);
  const Segment first(write_segment(root.path(), *forest, {analyse_file(painted_photo(2), *forest), record}));
  const Selection second{&first, {1}, {FileRow()}};
  const Segment merged(write_segment(root.path(), *forest, {&second, 1}));
  const ItemRecord& item = record.items[0];
  EXPECT_GT(std::accumulate(item.bag.counts.begin(), item.bag.counts.end(), size_t{0}),
            item.features.words.size());
  EXPECT_TRUE(merged.bag(0, forest->size()) == item.bag);
  EXPECT_TRUE(merged.features(0) == item.features);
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
